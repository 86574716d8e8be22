"""Settings, read from `PIXIE_*` environment variables."""

from pathlib import Path

import platformdirs
from pydantic import Field, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from pixie.errors import InvalidInput


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="PIXIE_", env_ignore_empty=True, frozen=True)

    home: Path = Field(default_factory=lambda: platformdirs.user_data_path("pixie"))
    cache: Path = Field(default_factory=lambda: platformdirs.user_cache_path("pixie"))
    database_url: str | None = Field(default=None, repr=False)
    redis_url: str | None = Field(default=None, repr=False)

    host: str = "127.0.0.1"
    port: int = Field(default=7411, ge=1, le=65535)
    flower_port: int = Field(default=7412, ge=1, le=65535)
    token: str | None = Field(default=None, repr=False)

    model: str | None = None
    ollama_url: str | None = None
    upstream_url: str | None = None

    @field_validator("home", "cache")
    @classmethod
    def _absolute(cls, path: Path) -> Path:
        return path.expanduser().resolve()

    @classmethod
    def load(cls) -> "Settings":
        """Read the environment, and name the variable that is wrong."""
        try:
            return cls()
        except ValidationError as error:
            problem = error.errors()[0]
            raise InvalidInput(
                f"PIXIE_{problem['loc'][0]}".upper() + f": {problem['msg']}"
            ) from None
