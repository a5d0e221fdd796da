"""The look of the window, remembered from one launch to the next."""

from typing import Literal

from pydantic import BaseModel, ValidationError

from playground.files.paths import user_folder, write_atomically

TEXT_SIZES = {"small": 0.85, "normal": 1.0, "large": 1.12, "largest": 1.25}


class Preferences(BaseModel):
    """The choices of the Display menu."""

    theme: Literal["light", "dark"] = "light"
    text_size: Literal["small", "normal", "large", "largest"] = "normal"
    motion: bool = True

    @classmethod
    def load(cls) -> "Preferences":
        """Return the stored preferences, or the defaults if there are none that can be read."""
        try:
            return cls.model_validate_json(user_folder("preferences.json").read_bytes())
        except (OSError, ValidationError):
            return cls()

    def choose(self, name: str, value: str | bool) -> None:
        """Change one preference, and store them all."""
        setattr(self, name, value)
        write_atomically(user_folder("preferences.json"), self.model_dump_json().encode())
