"""Settings, read from `PIXIE_*` environment variables."""

import re
from pathlib import Path

import platformdirs
from pydantic import Field, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from pixie.errors import InvalidInput


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="PIXIE_", env_ignore_empty=True, frozen=True, hide_input_in_errors=True
    )

    home: Path = Field(default_factory=lambda: platformdirs.user_data_path("pixie"))
    cache: Path = Field(default_factory=lambda: platformdirs.user_cache_path("pixie"))
    database_url: str | None = Field(default=None, repr=False)
    redis_url: str | None = Field(default=None, repr=False)

    host: str = "127.0.0.1"
    port: int = Field(default=7411, ge=1, le=65535)
    flower_port: int = Field(default=7412, ge=1, le=65535)
    token: str | None = Field(default=None, repr=False)
    log_retention_days: int = Field(default=365, ge=0, le=36_500)
    cache_megabytes: int = Field(default=1024, ge=1)
    cpu_workers: int = Field(default=1, ge=1, le=256)

    model: str | None = None
    model_window: int = Field(default=8192, ge=4096, le=1_048_576)
    model_threads: int | None = Field(default=None, ge=1, le=1024)
    embedder: str | None = None
    ollama_url: str | None = None
    ollama_shared: bool = True
    upstream_url: str | None = None
    upstream_key: str | None = Field(default=None, repr=False)

    @field_validator("home", "cache")
    @classmethod
    def _absolute(cls, path: Path) -> Path:
        return path.expanduser().resolve()

    @field_validator("database_url")
    @classmethod
    def _postgres(cls, url: str | None) -> str | None:
        return _with_scheme(url, "postgresql://", "postgres://", "postgresql+psycopg://")

    @field_validator("redis_url")
    @classmethod
    def _redis(cls, url: str | None) -> str | None:
        return _with_scheme(url, "redis://", "rediss://", "unix://")

    @field_validator("token")
    @classmethod
    def _one_word(cls, token: str | None) -> str | None:
        # It travels in a header, and Flower would read a comma as the start of another login.
        if token is not None and not re.fullmatch(r"[!-+\--~]+", token):
            raise ValueError("use ASCII letters, digits and signs, without spaces or commas")
        return token

    def environment(self) -> dict[str, str]:
        """Return the variables from which another process reads these same settings."""
        return {
            f"PIXIE_{name}".upper(): "" if value is None else str(value) for name, value in self
        }

    @classmethod
    def load(cls) -> "Settings":
        """Read the environment, and name the variable that is wrong."""
        try:
            return cls()
        except ValidationError as error:
            problem = error.errors()[0]
            variable = f"PIXIE_{problem['loc'][0]}".upper()
            reason = problem["msg"].removeprefix("Value error, ")
            raise InvalidInput(f"{variable}: {reason}") from None


def _with_scheme(url: str | None, *schemes: str) -> str | None:
    if url is not None and not url.startswith(schemes):
        raise ValueError(f"the URL must start with {' or '.join(schemes)}")
    return url
