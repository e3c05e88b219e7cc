"""What trueup's own plugins share with the core. Not promised: it may change in any release."""

from trueup._cli.main import CommandLine
from trueup._cli.shared import Exit, command, print_json, use
from trueup._cli.terminal import Style, print_error, say
from trueup._config.matrix import MAX_TARGETS
from trueup._config.reader import ConfigFile
from trueup._config.yaml_nodes import LineError, parse_yaml
from trueup._gates.gate import ChangeInRun, decide
from trueup._gates.path_gate import judge_path
from trueup._plugins.hookspecs import Hooks
from trueup._plugins.hunks import Hunk, Hunks
from trueup._plugins.registry import Plugins, hooks_of, plugins_of
from trueup._plugins.tools import IMAGES, type_schema
from trueup._plugins.values import original_of
from trueup._util.environment import cache_folder, data_folder, setting, switch
from trueup._util.errors import explain, first_few, leaves, nearest, suggest
from trueup._util.files import DRAFT, content_of, folder_of, remove_tree, write_atomically
from trueup._util.git import ask_git, git
from trueup._util.relocation import pool_folder
from trueup._util.secrets import Secrets
from trueup._util.suffixes import MARKUP, STYLESHEETS
from trueup._workspace.pool import Slot, locked
from trueup._workspace.private_copy import Workspace, repository_of
from trueup._workspace.tree import scan_tree, source_files
