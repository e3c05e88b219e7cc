"""The command line in the tests' own process, which spares its imports, a driver and a browser."""

from contextlib import chdir, redirect_stderr, redirect_stdout
from io import StringIO
from subprocess import CompletedProcess

import pytest

from trueup import Call, TrueupError
from trueup._cli.main import parser_of
from trueup._cli.shared import Exit
from trueup._plugins.registry import Plugins
from trueup._util.errors import explain


@pytest.fixture
def cli(_shared_driver):
    """`await cli(*arguments, cwd=)`: the exit code and the output of `trueup`. A test of the process starts one."""

    async def run(*arguments, cwd):
        plugins = Plugins()
        with chdir(cwd), redirect_stdout(StringIO()) as out, redirect_stderr(StringIO()) as err:
            options = parser_of(plugins).parse_args([*map(str, arguments)])
            try:
                code = await options._run(Call(plugins, lambda _: None), options)
            except TrueupError as error:
                code = Exit.FAILED
                err.write(explain(error))
        return CompletedProcess(arguments, code, out.getvalue(), err.getvalue())

    return run
