"""SeaweedFS on loopback, as an S3 server."""

import json
import secrets
import subprocess
from contextlib import suppress

import boto3
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from tests import needs
from tests.system.servers import free_port, wait_for


class Bucket:
    def __init__(self, folder):
        self.folder, port, key, secret = folder, free_port(), "bakeoff", secrets.token_hex(16)
        folder.mkdir()
        identity = {
            "name": key,
            "credentials": [{"accessKey": key, "secretKey": secret}],
            "actions": ["Admin"],
        }
        (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
        self.command = [
            needs.program("weed"),
            "server",
            "-ip=127.0.0.1",
            "-dir=.",
            "-master.volumeSizeLimitMB=16",
            "-volume.max=50",
        ]
        self.command += ["-s3", "-s3.config=s3.json", f"-s3.port={port}", "-s3.port.iceberg=0"]
        ports = [f"{part}.port{kind}" for part in ("master", "volume", "filer") for kind in ("", ".grpc")]
        self.command += [f"-{name}={free_port()}" for name in [*ports, "s3.port.grpc"]]
        self.url = f"http://127.0.0.1:{port}"
        self.variables = {
            "BAKEOFF_S3_BUCKET": "bakeoff",
            "BAKEOFF_S3_ENDPOINT": self.url,
            "AWS_ACCESS_KEY_ID": key,
            "AWS_SECRET_ACCESS_KEY": secret,
        }
        session = boto3.Session(key, secret, region_name="us-east-1")
        self.client = session.client("s3", endpoint_url=self.url, config=Config(retries={"max_attempts": 0}))

    def __enter__(self):
        self.process = subprocess.Popen(self.command, cwd=self.folder, stderr=subprocess.DEVNULL)
        try:
            wait_for(self._takes_files, "SeaweedFS", pause=0.5)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    def _takes_files(self):
        with suppress(BotoCoreError, ClientError):
            if not self.client.list_buckets()["Buckets"]:
                self.client.create_bucket(Bucket="bakeoff")
            return self.client.put_object(Bucket="bakeoff", Key="first", Body=b"first")
        return None

    def names(self, bucket="bakeoff"):
        return {item["Key"] for item in self.client.list_objects_v2(Bucket=bucket)["Contents"]}
