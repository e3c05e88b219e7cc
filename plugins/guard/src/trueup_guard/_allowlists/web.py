"""The web's names that are known to be about looks. A name that is not here counts as logic."""

import re


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _any_of(text: str) -> re.Pattern[str]:
    return re.compile("|".join(text.split()))


STYLESHEET = re.compile(r"\.(css|scss|sass|less|styl|pcss|postcss)(\?\w+)?$|^@fontsource(-variable)?/")
ASSET = re.compile(r"\.(a?png|jpe?g|gif|webp|avif|bmp|ico|tiff?|heic|svg|woff2?|ttf|ttc|otf|eot)(\?\w+)?$", re.I)

PLAIN_TAGS = words("""
    abbr address article aside b bdi bdo blockquote body br caption center cite code col colgroup dd del dfn div dl dt
    em fieldset figcaption figure footer h1 h2 h3 h4 h5 h6 head header hgroup hr html i img ins kbd legend li main mark
    menu nav ol p picture pre q rp rt ruby s samp section small source span strong style sub sup table tbody td tfoot th
    thead time title tr u ul var wbr
    svg g path circle ellipse line polygon polyline rect text tspan defs desc use symbol mask pattern stop clipPath
    linearGradient radialGradient filter feBlend feColorMatrix feComposite feDropShadow feFlood feGaussianBlur feOffset
    mat-card mat-card-content mat-card-header mat-card-title mat-divider mat-icon ion-col ion-grid ion-icon ion-row
    v-card v-card-text v-card-title v-col v-container v-divider v-icon v-row v-sheet v-spacer el-col el-row
    el-card el-divider el-space n-card n-divider n-flex n-gi n-grid n-space n-text q-card q-card-section q-separator
    q-icon q-space b-card b-col b-container b-row a-card a-col a-divider a-row a-space mat-card-actions
    v-card-actions v-card-subtitle
""")
ICON_TAG = _any_of(r"x-(heroicon|lucide|tabler|phosphor|fa[srb]|icon)[-.][\w.-]+ (\w+-)*icon (FontAwesome)?Icon")
VOID_TAGS = words("area base br col embed hr img input link meta param source track wbr")
OPTIONAL_END_TAGS = words("body colgroup dd dt head html li optgroup option p rp rt tbody td tfoot th thead tr")

# These four are matched against names in lower case, without hyphens.
LOOK_ATTRIBUTE = _any_of(r"""
    class class:.+ class\..+ \w*classnames? classes class:?list ngclass (active|exactactive)class
    style style[:.].+ ngstyle sx tw css xtransition([:.].+)?
    width height align valign bgcolor border cellpadding cellspacing colspan rowspan rows cols sizes dir lang role
    loading decoding color size
    xmlns(:?xlink)? viewbox preserveaspectratio d points c[xy] r[xy]? [xy][12]? d[xy] fill\w* stroke\w* clip(path|rule)
    opacity transform offset stop(color|opacity) gradient(units|transform) focusable mask font\w+ textanchor
""")
TEXT_ATTRIBUTE = _any_of("alt title placeholder label aria(label|hidden|description|roledescription)")
STYLED_PART = (
    "(?:body|button|card|cell|container|content|css|error|extra|field|footer|form|header|html|icon|image|img|inner"
    "|input|item|label|link|list|menu|outer|overlay|panel|popper|root|row|tab|table|text|title|widget|wrapper)"
)
"""What may stand before "class" or "style" in a name. A `seatClass` is data."""
LOOK_PROP = _any_of(
    r"""
    variant appearance colorscheme gap spacing justify(content)? align(items|self) radius rounded shadow elevation
    dense outlined fullwidth gutterbottom weight bg background(color)? (margin|padding)(top|right|bottom|left|x|y)?
    [mp][trblxy]? [wh] (min|max)(w|h|width|height) flex(direction|wrap)? xs sm md lg xl border(radius|color) textalign
    subtitle heading caption description helpertext msg
    disable(elevation|(focus|touch)?ripple|gutters|padding|underline|spacing) nowrap wrap square raised bordered divider
    \w+(classes|colou?r|align|gap|width|height|radius|padding|spacing) (label|icon)position \w*placement
    (icon|font|text)size monospace bold italic underline centered fit objectfit
    numberoflines ellipsizemode resizemode zindex overflow[xy]? top bottom left right inset cursor density tile
    (prepend|append|start|end|left|right)?icon helper
    destructive danger ghost outline compact plain flat pill block inline fluid large small
    direction display container item edge shape tone (row|column)(spacing|gap) lineheight letterspacing boxshadow
    orientation flexitem flex(grow|shrink|basis) useflexgap stickyheader centerripple focusripple
    text(transform|decoration|overflow|color) whitespace bgcolor aligncontent justify(items|self) truncate withborder
    border(top|right|bottom|left|width|style) grid(template|auto)(columns|rows|flow) grid(column|row|area)
"""
    + f" {STYLED_PART}(class|style)"
)
_UTILITY = r"""
    -?(?:[mp][trblxyse]?|[whzb]|gap|op|size|(?:min|max)-[wh]|top|left|right|bottom)-*(?:\d.*|full|auto|screen|fit|px)
    (?:bg|text|font|border|rounded|shadow|flex|grid|items|justify|place|self|gap|leading|tracking|ring|overflow)-.+
    (?:of|space|opacity|ws|whitespace|cursor|color|outline|transition|duration|(?:min|max)-[wh]|line-clamp|aspect)-.+
    inset-.+ flex grid rounded shadow ring border relative absolute truncate underline uppercase italic grow shrink
"""
_VARIANTS = r"(?:[\w-]+:|dark-|hover-)*"
UTILITY_CLASS = re.compile(f"{_VARIANTS}(?:{_any_of(_UTILITY).pattern})")
# UnoCSS and Windi CSS take a utility class, an icon or a group of utilities as an attribute.
UTILITY_ATTRIBUTE = re.compile(f"{UTILITY_CLASS.pattern}|{_VARIANTS}(?:i-\\w+[-:].+|bg|font|gap|[bwh]|[mp][trblxy]?)")
SHOWN_ATTRIBUTE = _any_of("alt title placeholder label aria-label subtitle heading caption description helper(Text)?")
PICTURE_ATTRIBUTE = _any_of("src srcset poster")

CLASS_HELPERS = words("clsx cn cx classNames classnames twMerge twJoin cva tv css classMap styleMap StyleSheet.create")
VARIANT_BUILDERS = words("cva tv")
# Names in a kit: `buttonClasses` has MUI's class names, and `buttonVariants` is what shadcn/ui made with `cva`.
KIT_CLASSES, KIT_VARIANTS = re.compile(r"[a-z]\w*Classes"), re.compile(r"[a-z]\w*Variants")
STYLE_HELPERS = words("alpha darken lighten transparentize rgba rem pxToRem keyframes")
STYLE_PACKAGE = _any_of(r"""
    clsx classnames tailwind-merge tailwind-variants class-variance-authority [@~$.][\w./]*/(utils?|cn|shadcn)
    polished styled-components @emotion/(styled|react|css) @mui/(material|joy|system)(/styles)? @mui/styles
    @material-ui/(core|styles).* react-jss
""")
PALETTE_PACKAGE = _any_of("@mui/material/colors(/.+)? tailwindcss/colors @radix-ui/colors")
COLOUR_OR_LENGTH = re.compile(
    r"""(["'])(?:#[\da-f]{3,8}|(?:rgba?|hsla?|oklch)\([\d .,/%]*\)|-?\d*\.?\d+(?:px|r?em|%)|0)\1""", re.IGNORECASE
)
THEME_FILE = re.compile(r"(^|/)themes?/|(theme|tokens|colou?rs|palette|typography|variables)(\.\w+)?\.[jt]sx?$", re.I)
THEME_BUILDERS = words("createTheme createMuiTheme extendTheme")
SHEET_BUILDERS = words("makeStyles createStyles createUseStyles")
"""Functions that take only styles, and return a hook that gives class names."""
THEME_METHODS = words(
    "spacing up down between only not applyStyles create pxToRem getContrastText alpha lighten darken"
)
THEME_KEY = re.compile(
    r"\w*(colou?rs?|palette|shadows?|radi(us|i)|spacing|fonts?)|typography|font\w+|space|sizes|shape|breakpoints|"
    r"borders?|lineHeights?|letterSpacings?|styleOverrides|colorSchemes|gradients?|gutter|(padding|margin)\w*",
    re.IGNORECASE,
)
STYLE_CONSTANT = re.compile(r"(^s|S)tyles?$|(^c|C)lass(es|Names?)$|Variants$|(^|_)(STYLES?|CLASSES)$")
ICON_PACKAGE = _any_of(r"""
    [@~$.][\w./-]*/icons?(/.+)? astro-icon/components ~icons/.+ virtual:icons/.+ @iconify/\w+
    lucide-[\w-]+ @lucide/.+ react-icons/.+ @heroicons/.+ @(mui/icons-material|material-ui/icons)(/.+)?
    @tabler/icons-\w+ @phosphor-icons/.+ @radix-ui/react-icons @ant-design/icons react-feather
""")
KIT_PACKAGE = _any_of(r"""
    @mui/(material|joy|system)(/.+)? @chakra-ui/react @mantine/core @radix-ui/themes antd react-bootstrap(/.+)?
    @material-ui/core(/.+)? react-native react [@~$](lib)?/components/ui/.+
""")
KIT_LAYOUT = words("""
    AlertDialogFooter AlertDialogHeader AspectRatio Badge Box Card CardAction CardActions CardBody CardContent
    CardDescription CardFooter CardHeader CardTitle Center Col Column Container DialogActions DialogFooter DialogHeader
    Divider DrawerFooter DrawerHeader Flex Fragment Grid Group HStack Heading Paper Row ScrollArea Separator SheetFooter
    SheetHeader SimpleGrid Skeleton Space Spacer Stack Text Title Toolbar Typography VStack View
""")

HEADLESS_PACKAGE = _any_of(r"""
    @radix-ui/.+ radix-ui @headlessui/.+ react-aria-components @base-ui.+ @ark-ui/.+ bits-ui reka-ui radix-vue
    [@~$](lib)?/components/ui/.+
""")
"""Libraries whose components talk through context, so a wrapper between them is harmless."""
# These four are matched against a tag in PascalCase, so that `Form.Item`, `el-form-item` and `FormItem` are alike.
ONE_CHILD_PARENT = _any_of("""
    FormItem Slot KeepAlive (CSS|Switch)?Transition Fade Grow Slide Zoom ClickAwayListener Popconfirm
    ResponsiveContainer Touchable(WithoutFeedback|Highlight|NativeFeedback) OverlayTrigger CopyToClipboard
""")
ORDERED_PARENT = _any_of(r"\w*(Tabs|TabList|TabPanels|TabGroup|Stepper|Steps|BottomNavigation)")
PARENT_OF_ITEMS = _any_of(r"""
    \w*(Select|MenuList|(Button|Radio|Checkbox|Avatar|Transition)Group|Breadcrumbs?|Carousel|Swiper|Chart|Descriptions)
    Routes Route Switch AnimatePresence SpeedDial Head Helmet Datalist FormControl
    (Mat|Ion)(FormField|Accordion|Segment)
""")
CONTAINER = _any_of(r"""
    \w*(Provider|Layout|Content|Container|Body|Page|Card|Button|Link|Dialog|Drawer|Sheet|Section|Header|Footer|Title)
    \w*(Description|Label|Text|View|Area|Panel|Item|Cell|Row|Col|Alert|Bar|Boundary|Actions|Icon|Option|Wrapper)
    \w*(Box|Stack|Flex|Grid|Paper|Typography|Heading|Toolbar|Navbar|List|Table|Portal|Avatar|Badge|Chip|Tag)
    (React)?(Suspense|Fragment|StrictMode) Form Pressable TouchableOpacity (Motion|M|Animated)[A-Z][a-z0-9]*
""")
