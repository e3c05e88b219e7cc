"""What trueup's own plugins take from this package. Not promised: it may change in any release."""

from trueup_runs._background.jobs import Job, Jobs
from trueup_runs._background.kept import Kept
from trueup_runs._engine.commands import in_copy
from trueup_runs._engine.events import emit, emit_measurement, emitting, finding_json
from trueup_runs._engine.measure import OTHER_WIDTHS, Failure, Measurement, Measurer, Observation, file_name, measure
from trueup_runs._engine.serving import editable, read_only, served, warmth_of
from trueup_runs._plan.approved import (
    APPROVED_FOLDER,
    APPROVED_INDEX,
    Approved,
    ApprovedDesign,
    approved_page,
    read_approved,
)
from trueup_runs._plan.clock import start_of, today_of, zone_name
from trueup_runs._plan.designs import at_home, located, offered
from trueup_runs._plan.discovery import design_folder, discover_targets, drawn_width, png_size, targets_for
from trueup_runs._plan.plan import Plan, plan
from trueup_runs._plan.resolve import stack_of, uninstalled, written_config
from trueup_runs._skill import skill_text
from trueup_runs._storage.cleaning import UNFINISHED, prune_runs, reviews_folder
from trueup_runs._storage.names import claimed_name, claimed_names, in_main_worktree
from trueup_runs._storage.output import new_run_id, output_folder, publish_evidence
