"""Whatever a worker does to whatever repository, only allowed edits reach it."""

import random

import pytest

from support import git, write_files

ALLOWED = ["one.css", "deep/two.css", "assets/a b.png", "assets/new/é.png"]
OTHERS = [
    "api/orders.js",
    "api/x.css",
    "main.js",
    ".env",
    "node_modules/m/x.css",
    "notes.txt",
    "trueup.yaml",
    ".gitignore",
]
GIT = "git -c user.name=w -c user.email=w@example.invalid"
GIT_ACTIONS = ["add -A", "add -Af", "commit -qam x", "branch w", "tag w", "config w.w w", "rm -qr --cached .", "gc -q"]
OTHER_ACTIONS = [
    "echo x >> {0}",
    "rm -rf {0}",
    "chmod +x {0}",
    "rm -rf {0}; ln -s ../design.txt {0}",
    "rm -rf {0}; mkdir {0}; echo x > {0}/inner",
    "rm -rf {0}; mkfifo {0}.pipe",
    "mv {0} {0}.moved",
]


def dirty(app, dice):
    for path in dice.sample([*ALLOWED, *OTHERS[:-2]], 6):
        write_files(app, {path: dice.randbytes(8)})
        if dice.random() < 0.5:
            git(app, "add", "-f", path)
        if dice.random() < 0.3:
            git(app, "commit", "-q", "--allow-empty", "-m", "More")
        if dice.random() < 0.3:
            write_files(app, {path: dice.randbytes(8)})


@pytest.mark.anyio
@pytest.mark.parametrize("seed", range(20))
async def test_only_allowed_edits_arrive(make_app, script, snapshot, seed):
    dice = random.Random(seed)
    app = make_app(inside=dice.choice([".", "apps/web"]), targets=[{"name": "home"}])
    repository = next(each for each in (app, *app.parents) if (each / ".git").exists())
    dirty(app, dice)
    before = snapshot(repository)

    actions, wanted = [], {}
    for number in range(12):
        kind, path = dice.randrange(4), dice.choice(ALLOWED)
        if kind == 0:
            wanted[path] = dice.choice([f"{number}\n".encode(), None])
            actions.append(f"echo {number} > '{path}'" if wanted[path] else f"rm -f '{path}'")
        elif kind == 1:
            actions.append(f"{GIT} {dice.choice(GIT_ACTIONS)}")
        else:
            # `>>` through a link would write wherever it leads, and so links come last.
            actions.append(dice.choice(OTHER_ACTIONS).format(dice.choice(OTHERS)))
    actions.sort(key=lambda action: "ln -s" in action)
    await script(app, "\n".join(["set +e; mkdir -p deep assets/new api node_modules/m", *actions, "true"]))

    after = snapshot(repository)
    for path, content in wanted.items():
        name = (app / path).relative_to(repository).as_posix()
        old = before.pop(name, None)
        new = after.pop(name, None)
        assert (new and new[1]) == content
        assert not (old and new) or old[0] == new[0]
    assert after == before
