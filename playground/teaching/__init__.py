"""What a teacher uses: lessons, the marking of students' agents, and worksheets."""
