"""Stored files in an S3 bucket, for a site on several machines."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from django.core.files import File
from storages.backends.s3 import S3Storage


@contextmanager
def _as_os_errors() -> Iterator[None]:
    """So that callers treat a bucket as they treat a disk."""
    try:
        yield
    except (BotoCoreError, ClientError) as error:
        raise ConnectionError(f"The bucket cannot be used: {error}") from error


class BucketStorage(S3Storage):  # type: ignore[misc]
    def get_default_settings(self) -> dict[str, Any]:
        # By default an upload would wait for minutes on a server that is down.
        config = Config(connect_timeout=3, read_timeout=20, retries={"mode": "standard", "max_attempts": 2})
        return {**super().get_default_settings(), "client_config": config}

    @_as_os_errors()
    def exists(self, name: str) -> bool:
        return bool(super().exists(name))

    @_as_os_errors()
    def _save(self, name: str, content: Any) -> str:
        return str(super()._save(name, content))

    @_as_os_errors()
    def _open(self, name: str, mode: str = "rb") -> "File[bytes]":
        # The download would otherwise happen at the first read, outside this method.
        with super()._open(name, mode) as remote:
            return File(io.BytesIO(remote.read()), name)
