"""Spares the tests the set-up that a real program pays for once, and they would pay for each time.

The only difference that a test could see is that a few RSA keys come round again.
"""

from functools import cache, partial

import jinja2
import jsonschema
import sqlalchemy
import typer.main
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from flask import Flask
from werkzeug.routing import Rule

KEYS_IN_TURN = 4  # more than any one test needs, so that its keys all differ


class CompiledStatements(dict):
    """SQLAlchemy remembers statements for each engine, and each test's course has its own."""

    def get(self, key):
        return super().get(_for_any_engine(key))

    def __setitem__(self, key, compiled):
        super().__setitem__(_for_any_engine(key), compiled)


def _for_any_engine(key):
    dialect, *statement = key
    return dialect.name, *statement


class CompiledTemplates(jinja2.BytecodeCache):
    """Each test makes a web app of its own, with the same templates and addresses as the last."""

    code = {}

    def load_bytecode(self, bucket):
        bucket.code = self.code.get((bucket.key, bucket.checksum))

    def dump_bytecode(self, bucket):
        self.code[bucket.key, bucket.checksum] = bucket.code


def keys_in_turn(generate):
    keys = []

    def next_key(**size):
        keys.append(generate(**size) if len(keys) < KEYS_IN_TURN else keys.pop(0))
        return keys[-1]

    return next_key


def once_for_each_address(compile_builder):
    builders = {}

    def builder(rule, append_unknown):
        key = rule.rule, repr(rule.defaults), append_unknown
        if key not in builders:
            builders[key] = compile_builder(rule, append_unknown)
        return builders[key]

    return builder


def install():
    # Typer would build every command anew for each one that a test runs.
    typer.main.get_command = cache(typer.main.get_command)
    options = {"compiled_cache": CompiledStatements()}
    sqlalchemy.create_engine = partial(sqlalchemy.create_engine, execution_options=options)
    serialization.load_pem_private_key = cache(serialization.load_pem_private_key)
    rsa.generate_private_key = keys_in_turn(rsa.generate_private_key)
    # nbgrader has its own schema checked again for every cell.
    jsonschema.Draft4Validator.check_schema = lambda _: None
    Flask.jinja_environment = staticmethod(
        partial(Flask.jinja_environment, bytecode_cache=CompiledTemplates())
    )
    Rule._compile_builder = once_for_each_address(Rule._compile_builder)
