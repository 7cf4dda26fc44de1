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

ACCESS_KEY = "bakeoff"
# Each has a fixed default, which a parallel test could be using.
INNER_PORTS = (
    "master.port",
    "master.port.grpc",
    "volume.port",
    "volume.port.grpc",
    "filer.port",
    "filer.port.grpc",
    "s3.port.grpc",
)


class Bucket:
    def __init__(self, folder):
        self.folder = folder
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.secret = secrets.token_hex(16)
        self.variables = {
            "BAKEOFF_S3_BUCKET": "bakeoff",
            "BAKEOFF_S3_ENDPOINT": self.url,
            "AWS_ACCESS_KEY_ID": ACCESS_KEY,
            "AWS_SECRET_ACCESS_KEY": self.secret,
        }
        session = boto3.Session(ACCESS_KEY, self.secret, region_name="us-east-1")
        self.client = session.client("s3", endpoint_url=self.url, config=Config(retries={"max_attempts": 0}))

    def __enter__(self):
        self._start()
        try:
            wait_for(self._takes_files, "SeaweedFS", pause=0.5)
        except BaseException:
            self.stop()
            raise
        return self

    def __exit__(self, *_):
        self.stop()

    def _start(self):
        credentials = {"accessKey": ACCESS_KEY, "secretKey": self.secret}
        identity = {"name": ACCESS_KEY, "credentials": [credentials], "actions": ["Admin"]}
        self.folder.mkdir()
        (self.folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
        command = [needs.program("weed"), "server", "-ip=127.0.0.1", "-dir=."]
        command += ["-master.volumeSizeLimitMB=16", "-volume.max=50"]
        command += ["-s3", "-s3.config=s3.json", f"-s3.port={self.port}", "-s3.port.iceberg=0"]
        command += [f"-{option}={free_port()}" for option in INNER_PORTS]
        self.process = subprocess.Popen(command, cwd=self.folder, stderr=subprocess.DEVNULL)

    def _takes_files(self):
        with suppress(BotoCoreError, ClientError):
            if not self.client.list_buckets()["Buckets"]:
                self.client.create_bucket(Bucket="bakeoff")
            self.client.put_object(Bucket="bakeoff", Key="first", Body=b"first")
            return True
        return False

    def stop(self):
        self.process.kill()
        self.process.wait()

    def names(self, bucket="bakeoff"):
        return {file["Key"] for file in self.client.list_objects_v2(Bucket=bucket)["Contents"]}
