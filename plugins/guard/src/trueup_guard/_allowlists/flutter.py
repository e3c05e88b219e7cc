"""Flutter's names that are known to be about looks. A name that is not here counts as logic."""

import re

from trueup_guard._allowlists.web import words

WRAPPERS = words("""
    Align AnimatedContainer AspectRatio Card Center CircleAvatar ClipOval ClipRRect ClipRect ColoredBox Column
    ConstrainedBox Container DecoratedBox DefaultTextStyle Divider Expanded FittedBox Flexible FlutterLogo
    FractionallySizedBox Icon IntrinsicHeight IntrinsicWidth Material Opacity Padding Positioned RichText Row SafeArea
    SingleChildScrollView SizedBox Spacer Stack Text TextSpan VerticalDivider Wrap InputDecoration
""")
CONTROLS = words("""
    AlertDialog AppBar BottomNavigationBar BottomNavigationBarItem Checkbox CheckboxListTile Chip
    CircularProgressIndicator CupertinoButton CupertinoNavigationBar Drawer DropdownButton ElevatedButton FilledButton
    FloatingActionButton GridView IconButton Image InkWell LinearProgressIndicator ListTile ListView MaterialApp
    NavigationBar NavigationDestination OutlinedButton Radio Scaffold Slider SliverAppBar SnackBar Switch
    SwitchListTile Tab TabBar TextButton TextField TextFormField Tooltip
""")
STYLE_TYPE = re.compile(
    r"Alignment\w*|Axis|Border\w*|Box(Constraints|Decoration|Fit|Shadow|Shape)|Brightness|ButtonStyle|Clip|Colors?"
    r"|ColorScheme|(Circle|Stadium|RoundedRectangle|OutlineInput|UnderlineInput|Input)Border|Cupertino(Colors|Icons)"
    r"|(Cross|Main)Axis(Alignment|Size)|EdgeInsets\w*|Font(Style|Weight)|GoogleFonts|Icons|(Linear|Radial)Gradient"
    r"|Offset|Radius|Shadow|Size|Text(Align|Decoration|Overflow|Style|Theme)|\w*ThemeData|AppBarTheme|VisualDensity"
    r"|Wrap(Cross)?Alignment|(Widget|Material)StateProperty(All)?|App(Colors|Spacing|TextStyles)"
)
# The style types that can mean nothing else, wherever they stand. A Size or an Offset may be a game's logic.
PAINT = re.compile(
    r"Colors?\b|ColorScheme|Text(Style|Theme)|\w*ThemeData|EdgeInsets|Border|Box(Decoration|Shadow)|\w+Gradient"
)
LOOK_ARGUMENT = re.compile(
    r"\w*([cC]olor|[sS]tyle|[pP]adding|[aA]lignment|[rR]adius|[sS]pacing|[wW]idth|[hH]eight|[tT]heme|[bB]order)"
    r"|margin|decoration|shape|elevation|constraints|size|iconSize|mainAxisSize|fit|flex|opacity|clipBehavior|top|left"
    r"|right|bottom|textAlign|overflow|maxLines|softWrap|centerTitle|dense|isDense|filled|thickness|indent|endIndent"
    r"|aspectRatio|visualDensity|crossAxisCount|tooltip|semanticLabel|(hint|label|helper)Text|text"
)
CONTENT_ARGUMENT = re.compile(
    r"child|children|title|subtitle|label|leading|trailing|content|body|(prefixI|suffixI|i)con"
)
