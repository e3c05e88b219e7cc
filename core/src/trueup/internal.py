"""What trueup's own plugins share with the core. Not promised: it may change in any release."""

from trueup._cli.shared import FAILED, FELL_SHORT, OK, add_json, add_project, command, print_json, use
from trueup._cli.terminal import Style, print_error, say
from trueup._config.clock import start_of, today_of, zone_name
from trueup._config.model import BOUNDS, LOCAL_ZONE, VERSION
from trueup._config.reader import CONFIG_NAMES, find_config, read_config
from trueup._config.yaml_nodes import LineError, parse_yaml
from trueup._engine.events import emit, emit_measurement, emitting
from trueup._engine.gate import ChangeInRun, decide
from trueup._engine.measure import OTHER_WIDTHS, Failure, Measurement, Measurer, Observation, file_name, measure
from trueup._engine.path_gate import judge_path
from trueup._engine.serving import editable, read_only, served, serving, warmth_of
from trueup._plugins.hookspecs import Hooks
from trueup._plugins.hunks import Hunk, Hunks, edits_in, text_without
from trueup._plugins.registry import hooks_of, plugins_of
from trueup._plugins.tools import IMAGES, type_schema
from trueup._plugins.values import finding_json
from trueup._project.approved import (
    APPROVED_FOLDER,
    APPROVED_INDEX,
    Approved,
    ApprovedDesign,
    approved_page,
    read_approved,
)
from trueup._project.designs import located, offered
from trueup._project.discovery import design_folder, discover_targets, drawn_width, png_size, targets_for
from trueup._project.plan import Plan, plan
from trueup._project.resolve import at_home, folder_of, stack_of, uninstalled, written_config
from trueup._tools.skill import skill_text
from trueup._util.environment import cache_folder, data_folder, setting, switch
from trueup._util.errors import explain, first_few, leaves, suggest
from trueup._util.files import DRAFT, write_atomically
from trueup._util.git import ask_git, git
from trueup._util.jobs import Job, Jobs
from trueup._util.relocation import is_hidden, pool_folder
from trueup._util.secrets import Secrets, secrets_of_run
from trueup._util.suffixes import MARKUP, STYLESHEETS
from trueup._workspace.cleaning import UNFINISHED, prune_runs, reviews_folder
from trueup._workspace.commands import in_copy, original_of
from trueup._workspace.names import claimed_name, claimed_names, in_main_worktree
from trueup._workspace.output import new_run_id, output_folder, publish_evidence
from trueup._workspace.pool import STATE, claimed, locked, slot_for
from trueup._workspace.private_copy import Workspace, content_of, private_copy, repository_of
from trueup._workspace.tree import NOT_SOURCE, is_cache, scan_tree, source_files
