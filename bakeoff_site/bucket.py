"""Stored files in an S3 bucket, for a site on several machines."""

import base64
import hashlib
import os
import shutil
import tempfile
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from typing import Any

import boto3
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from django.conf import settings
from django.core.files import File
from django.core.files.storage import Storage
from urllib3.exceptions import HTTPError

CHUNK_BYTES = 2**18
IN_MEMORY_BYTES = 2**20  # A larger download goes to a file without a name.
MARK = {"written-by": "bakeoff"}
CONFIG = Config(
    # By default an upload would wait for minutes on a server that is down.
    connect_timeout=3,
    read_timeout=20,
    retries={"mode": "standard", "max_attempts": 2},
    max_pool_connections=32,
    # By default a CRC follows the body in a trailer, which some servers refuse and others store as content.
    request_checksum_calculation="when_required",
    response_checksum_validation="when_required",
)


@contextmanager
def _as_os_errors() -> Iterator[None]:
    """So that callers treat a bucket as they treat a disk."""
    try:
        yield
    except (BotoCoreError, ClientError, HTTPError) as error:  # botocore lets a download's TLS errors through.
        raise ConnectionError(f"The bucket cannot be used: {error}") from error


class BucketStorage(Storage):
    def __init__(
        self, bucket_name: str, endpoint_url: str | None, region_name: str, access_key: str, secret_key: str
    ) -> None:
        self.bucket_name = bucket_name
        self._client_options = {
            "endpoint_url": endpoint_url,
            "region_name": region_name,
            "aws_access_key_id": access_key,
            "aws_secret_access_key": secret_key,
            "aws_session_token": os.environ.get("AWS_SESSION_TOKEN") or None,
        }
        self._forget_client()
        os.register_at_fork(after_in_child=self._forget_client)

    def _forget_client(self) -> None:
        """A forked process must share neither its parent's connections nor a lock that a thread held there."""
        self._lock = threading.Lock()
        self._client: Any = None

    @property
    def client(self) -> Any:
        """One for all threads. Using it is safe in threads, but making it is not."""
        with self._lock:
            if self._client is None:
                self._client = boto3.Session().client("s3", config=CONFIG, **self._client_options)
            return self._client

    def get_available_name(self, name: str, max_length: int | None = None) -> str:
        return name

    def exists(self, name: str) -> bool:
        try:
            self._ask(self.client.head_object, name)
        except FileNotFoundError:
            return False
        return True

    def is_ours(self, name: str) -> bool:
        """Whether Bakeoff wrote it. Other programs may use the bucket too."""
        metadata = self._ask(self.client.head_object, name)["Metadata"]
        return MARK.items() <= {key.lower(): value for key, value in metadata.items()}.items()

    @_as_os_errors()
    def listdir(self, path: str) -> tuple[list[str], list[str]]:
        prefix = f"{path}/" if path else ""
        paginator = self.client.get_paginator("list_objects")
        folders, files = [], []
        for page in paginator.paginate(Bucket=self.bucket_name, Prefix=prefix, Delimiter="/"):
            folders += [entry["Prefix"].removeprefix(prefix)[:-1] for entry in page.get("CommonPrefixes", [])]
            files += [entry["Key"].removeprefix(prefix) for entry in page.get("Contents", [])]
        return folders, [name for name in files if name]

    def delete(self, name: str) -> None:
        with suppress(FileNotFoundError):
            self._ask(self.client.delete_object, name)

    @_as_os_errors()
    def _save(self, name: str, content: Any) -> str:
        """In one request, so a killed write leaves no parts behind. Every server checks a Content-MD5."""
        md5 = hashlib.md5(usedforsecurity=False)
        for chunk in content.chunks():
            md5.update(chunk)
        content.seek(0)
        checksum = base64.b64encode(md5.digest()).decode()
        self.client.put_object(
            Bucket=self.bucket_name,
            Key=name,
            Body=content,
            ContentLength=content.size,
            ContentMD5=checksum,
            Metadata=MARK,
        )
        return name

    @_as_os_errors()
    def _open(self, name: str, mode: str = "rb") -> "File[bytes]":
        """All of it is fetched here, so that a cut download is an outage and never a short file."""
        with ExitStack() as on_failure, closing(self._ask(self.client.get_object, name)["Body"]) as body:
            copy = on_failure.enter_context(
                tempfile.SpooledTemporaryFile(IN_MEMORY_BYTES, dir=str(settings.DATA_DIR))
            )
            shutil.copyfileobj(body, copy, CHUNK_BYTES)
            copy.seek(0)
            on_failure.pop_all()
        return File(copy, name)

    @_as_os_errors()
    def _ask(self, operation: Any, name: str) -> Any:
        try:
            return operation(Bucket=self.bucket_name, Key=name)
        except ClientError as error:
            if error.response["ResponseMetadata"]["HTTPStatusCode"] != 404:
                raise
        self.client.head_bucket(Bucket=self.bucket_name)  # A missing bucket gives 404 too, and is an outage.
        raise FileNotFoundError(f"The bucket has no {name}")
