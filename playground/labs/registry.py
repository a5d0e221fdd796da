"""Every lab, by name."""

from playground.labs import baird, prediction

LABS = {lab.name: lab for lab in (prediction.LAB, baird.LAB)}
