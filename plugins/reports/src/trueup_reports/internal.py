"""What trueup's own plugins take from this package. Not promised: it may change in any release."""

from trueup_reports._accepted import (
    ACCEPTED_FILE,
    AcceptedEntry,
    AcceptedKey,
    accepted_entries,
    accepted_key,
    add_accepted,
    read_accepted,
    stable,
)
from trueup_reports._arguments import SECONDS, DesignRefs, TargetRoute, Wait, as_typed, is_dry_run, jobs_of, workers_of
from trueup_reports._background import collected, in_background
from trueup_reports._ci import Alert, Case, junit, markdown_literal, sarif, sarif_places, write_reports
from trueup_reports._findings import GOOD_ENOUGH, has_nothing_left, merged, standing, with_costs
from trueup_reports._images import (
    Picture,
    cropped,
    embedded,
    excerpt,
    labelled,
    opened,
    side_by_side,
    size_of,
    thumbnail,
)
from trueup_reports._page import asset, write_page
from trueup_reports._pins import pins
from trueup_reports._reply_size import MAX_TOKENS, first_lines, fitting, shortened, tokens
from trueup_reports._sentences import COLOUR, aspect, plural, sentence
from trueup_reports._shard import Shard, read_shard, require_shards
