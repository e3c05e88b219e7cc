"""A worker that gives a declaration the value that a finding wants. docs/plugins.md describes it."""

from trueup import Brief, Edit, Worker, hookimpl, record_edits
from trueup_styles import rules_of, set_values
from trueup_web import open_target


@hookimpl
def trueup_workers() -> list[Worker]:
    return [Worker(name="exact", work=work, deterministic=True)]


async def work(brief: Brief) -> None:
    """One target in each round, so that each is measured with the edits of the one before."""
    for target in brief.run.targets:
        findings = {(found.source, found.property): found for found in brief.findings if found.target == target.name}
        async with open_target(brief.app, target) as page:
            rules = await rules_of(brief, page)
        edits = {
            declaration: Edit(
                source=declaration.source,
                selector=rule.selector,
                property=declaration.property,
                was=declaration.value,
                now=finding.want,
                closes=(f"[{target.name}] {finding.element}: {finding.property}",),
            )
            for rule in rules
            for declaration in rule.declarations
            # A variable is somebody's decision, which a literal must not replace.
            if (finding := findings.get((declaration.source, declaration.property))) and "var(" not in declaration.value
        }
        if edits:
            set_values({declaration: str(edit.now) for declaration, edit in edits.items()})
            record_edits(brief.run, list(edits.values()))
            return
