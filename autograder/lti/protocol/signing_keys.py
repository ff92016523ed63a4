"""The service signs with a key pair, which it makes on its first run."""

import hashlib
from functools import cached_property
from pathlib import Path

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from autograder.course.files import write_whole
from autograder.errors import CourseError

PEM = serialization.Encoding.PEM


class Keys:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(mode=0o700, exist_ok=True)
        path = folder / "private.pem"
        if not path.exists():
            key = rsa.generate_private_key(public_exponent=65537, key_size=2048)
            plain = serialization.NoEncryption()
            write_whole(path, key.private_bytes(PEM, serialization.PrivateFormat.PKCS8, plain))
            path.chmod(0o600)
        self.private = path.read_text()
        self.public_path = folder / "public.pem"
        try:
            write_whole(self.public_path, self.public)
        except ValueError:
            raise CourseError(
                f"{path} is damaged. Restore it from a backup, or delete it to get a new key. An "
                "LMS that was given the public key itself then needs the new one."
            ) from None

    @cached_property
    def public(self) -> str:
        key = serialization.load_pem_private_key(self.private.encode(), None).public_key()
        return key.public_bytes(PEM, serialization.PublicFormat.SubjectPublicKeyInfo).decode()

    @property
    def cookie_secret(self) -> bytes:
        return hashlib.sha256(b"cookies" + self.private.encode()).digest()
