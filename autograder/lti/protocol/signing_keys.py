"""The service signs with a key pair, which it makes on its first run."""

import hashlib
from pathlib import Path
from typing import Any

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
        written = path.read_text().encode()
        try:
            # Reading a key checks it, which takes far longer than signing with it.
            self.private: Any = serialization.load_pem_private_key(written, None)
        except ValueError:
            raise CourseError(
                f"{path} is damaged. Restore it from a backup, or delete it to get a new key. An "
                "LMS that was given the public key itself then needs the new one."
            ) from None
        form = serialization.PublicFormat.SubjectPublicKeyInfo
        self.public: str = self.private.public_key().public_bytes(PEM, form).decode()
        self.public_path = folder / "public.pem"
        write_whole(self.public_path, self.public)
        self.cookie_secret = hashlib.sha256(b"cookies" + written).digest()
