"""What may change inside a component, and what may not. The labels are model-labelled."""

import pytest

from guard.components import COMPONENTS

SAVE, CLEAR = '<button className="save" onClick={save}>Save</button>', "<button onClick={clear}>Clear</button>"
PAY = "ElevatedButton(onPressed: () => pay(order), child: const Text('Pay'))"

# Each row is pairs of old and new text.
LOOKS = {
    "Cart.tsx": [
        ('"cart"', '"cart wide"'),
        ('"cart"', '{clsx("cart", styles.wide)}', "import logo", "import clsx from 'clsx';\nimport logo"),
        ("styles.title", "`${styles.big} x`"),
        ("'open'", "'open wide'"),
        ("Your cart", "Q & A"),
        ("padding: 4", "padding: -8, color: 'red'"),
        ("margin: 4px", "margin: 8px"),
        ("<h1 ", "<h2 ", "</h1>", "</h2>"),
        (SAVE, f"<div style={{{{ gap: 4 }}}}>{SAVE}<hr /></div>"),
        (f"{SAVE}\n      {CLEAR}", f"{CLEAR}\n      {SAVE}"),
        (SAVE, f"<Stack gap={{2}}>{SAVE}</Stack>", "{ Button }", "{ Button, Stack }"),
        (">Save", "><Check size={4} />Save", "import logo", "import { Check } from 'lucide-react';\nimport logo"),
        (SAVE, f"<Row>{SAVE}</Row>", "const Frame", "const Row = styled.div`gap: 4px;`;\nconst Frame"),
        ("import logo", "import './more.css';\nimport logo"),
        ("./logo.svg", "./mark.png"),
        ('variant="text"', 'variant="outlined" size="large"'),
        ("<b>Paid</b>", '<span className="ok">All paid</span>'),
        ("'/api/ship', { body: shippingClass });", '"/api/ship", {\n body: shippingClass, // why\n })'),
    ],
    "Cart.vue": [
        ('class="cart"', 'class="cart wide"'),
        ("{ full:", "{ 'is-full':"),
        (" items<", " things<"),
        ('"small"', '"large"'),
        ("<p v-if", "<div><p v-if", "Empty</p>", "Empty</p></div>"),
        ("4px", "8px"),
        ("import { ref }", "import './a.css'\nimport { ref }"),
    ],
    "Cart.svelte": [
        ("'full'", "'crowded'"),
        ('<a href="/pay">Pay</a>', '<div style:gap="4px"><a href="/pay">Pay now</a></div>'),
        ('<Link to="/help">Help</Link>\n', "", "{#if", '<Link to="/help">Help</Link>\n{#if'),
        ("4px", "8px"),
    ],
    "Cart.astro": [('"row"', '"row wide"'), ("It's", "Here's"), ('"Cart"', '"Basket"'), ("{/* one a row */}", "")],
    "cart.html": [
        ("cart js-cart", "js-cart wide"),
        ("</head>", '<link rel="stylesheet" href="a.css"><style>a > b { top: 0 }</style></head>'),
        ("cart.png", "img/basket.webp"),
        (">Pay<", '><svg viewBox="0 0 8 8"><path d="M0 0h8"/></svg> Pay now<'),
        ("<form", "<main><!-- pay --><form", "</form>", "</form></main>"),
    ],
    "cart.component.html": [("class.full", "class.crowded"), ("big:", "large:"), ("<p>Empty</p>", "<h2>None</h2>")],
    "cart.component.ts": [('"cart"', '"wide"'), ("4px", "8px"), ("  styles: [`h1 { margin: 4px; }`],\n", "")],
    "cart.js": [('"cart"', '"wide"'), ("4px", "8px"), ("Add $", "More $")],
    "cart.jinja": [("%}full{%", "%}crowded{%"), ("<p>{{ total }}</p>", "<div><b>Sum: {{ total }}</b></div>")],
    "cart.html.erb": [('"cart"', '"wide"')],
    "cart.blade.php": [('"cart"', '"wide"')],
    "cart.svg": [("M0 0h8", "M1 1h6"), ("<path", '<use href="#a"/><path')],
    "cart.dart": [
        ("height: 8", "height: 16"),
        ("'Your cart'", "'Basket', style: TextStyle(fontSize: 20, color: Color(0xFF112233))"),
        ("Total:", "Sum:"),
        ("bodyLarge", "titleLarge?.copyWith(fontWeight: FontWeight.bold)"),
        ("Colors.green", "Colors.teal[300]"),
        (PAY, f"Padding(padding: const EdgeInsets.all(8), child: {PAY})"),
        ("EmptyCart(order)", "Center(child: EmptyCart(order))"),
        ("onPressed: clear,", "onPressed: clear, style: ElevatedButton.styleFrom(elevation: 0),"),
        ("Column(", "Row(mainAxisAlignment: MainAxisAlignment.center,"),
        ("const SizedBox(height: 8),", "const Divider(),"),
    ],
}

# Each row is what the reason must say, then pairs of old and new text.
LOGIC = {
    "Cart.tsx": [
        ("line 12 changes a computation", "item.price,", "item.price * 0.9,"),
        ("line 11 changes a hook", "useState(false)", "useState(true)"),
        ("line 13 changes a request", "/api/ship", "/api/drop"),
        ("line 7 changes a value", "'express'", "'slow'"),
        ("line 25 changes a handler", "{save}", "{clear}"),
        ("removes a handler from line 26", " onClick={clear}", ""),
        ("removes a control from line 26", CLEAR, ""),
        ("moves text", "k={save}", "k={other}", "k={clear}", "k={save}", "k={other}", "k={clear}"),
        ("moves text", "<b>Paid</b> : <i>Due</i>", "<i>Due</i> : <b>Paid</b>"),
        ("line 17 changes a condition", "{open ? 'open'", "{!open ? 'open'"),
        ("line 17 changes a binding", "{total}", "{total / 2}"),
        ("removes a binding from line 17", "{total}", "9"),
        ("line 24 changes a link", "b=2", "b=3"),
        ("line 21 changes a form action", '"/pay"', '"/steal"'),
        ("line 22", 'name="code"', 'name="coupon"'),
        ("line 22", "      </form>\n", "", '<form action="/pay">', '<form action="/pay"></form>'),
        ("line 15", '"cart"', "{track()}"),
        ("line 15", '"cart"', '"cart" {...rest}'),
        ("line 15", '"cart"', "{`a ${track()}`}"),
        ("line 16", "Your cart", "<Tracker />"),
        ("line 16", "Your cart", "<Stack />"),
        ("line 18", "{logo}", '"https://t.example/p.gif"'),
        ("line 28", "count(1)", "count(2)"),
        ("line 8", "p.tone", "p.pay()"),
        ("line 4 adds an import", "import logo", "import './track';\nimport logo"),
        ("line", "padding: 4", "padding: track()"),
    ],
    "Cart.vue": [
        ("line 3", "ref(0)", "ref(1)"),
        ("line 7", "count > 9", "count > 8"),
        ("line 9 changes a condition", 'v-if="count"', 'v-if="!count"'),
        ("line 9 changes a binding", "{{ count }}", "{{ count + 1 }}"),
        ("line 11 changes a binding", '"code"', '"name"'),
        ("line 13 changes a handler", "count++", "count--"),
        ("line 13", "@click", "@click.once"),
        ("a binding", "v-bind(tone)", "v-bind(pay())"),
    ],
    "Cart.svelte": [
        ("line 3", "$state(0)", "$state(1)"),
        ("line 7 changes a condition", "count > 0", "count > 1"),
        ("line 14 changes a handler", "+= 1", "+= 2"),
        ("line 6", "class:busy", "class:idle"),
        ("link", '  <a href="/pay">Pay</a>\n', "", "{/if}", '{/if}<a href="/pay">Pay</a>'),
        ("moves text", "  <p>Empty</p>\n", "", "{/if}", "{/if}<p>Empty</p>"),
    ],
    "Cart.astro": [("line 3", "(10)", "(11)"), ("line 8", "item.name", "item.id"), ("line 10", ":load", ":idle")],
    "cart.html": [
        ("line 6 changes a script", "start(1)", "start(2)"),
        ("line 5", "/a.js", "/b.js"),
        ("line 5", '  <script src="/a.js"></script>\n', "", "</head>", '<script src="/a.js"></script></head>'),
        ("line 9", "cart js-cart", "cart"),
        ("line 11 changes a form action", '"post"', '"get"'),
        ("line 12", "<option>S</option><option>M</option>", "<option>M</option><option>S</option>"),
        ("line 12", ">S<", ">XS<"),
        ("line 15 changes a handler", "help()", "pay()"),
        ("line 16 adds a handler", 'alt="Cart"', 'alt="Cart" onerror="pay()"'),
        ("line 16", "cart.png", "/logout?a.png"),
        ("line 16", 'alt="Cart"', 'srcset="a.png 1x,//t.example/a.png 2x"'),
        ("line 4", "<title>", '<meta http-equiv="refresh" content="0;/x"><title>'),
        ("line 10", "<p>", "<!--><script>pay()</script>--><p>"),
        ("line 10", "<p>", "<svg><style><script>pay()</script></style></svg><p>"),
        ("link", "<a ", "<!-- <a ", "</a>", "</a> -->"),
    ],
    "cart.component.html": [
        ("line 2 changes a condition", "count > 0", "count > 1"),
        ("line 3 changes a binding", "currency", "number"),
        ("line 4 changes a link", "/pay", "/home"),
        ("line 8 changes a loop", "of items", "of others"),
        ("line 8 changes a handler", "pick(", "drop("),
        ("link", '  <a routerLink="/pay">Pay</a>\n', "", "<li", '<a routerLink="/pay">Pay</a><li'),
    ],
    "cart.component.ts": [("line 3 changes a handler", "add()", "drop()"), ("line 2", "app-cart", "app-bag")],
    "cart.js": [("line 2 changes a handler", "this.add", "this.drop"), ("line 2", "this.count", "this.total")],
    "cart.jinja": [
        ("line 1", "base.html", "other.html"),
        ("line 2", "if full", "if not full"),
        ("line 3 changes a condition", "is_admin", "is_active"),
        ("line 4 changes a link", "'admin'", "'home'"),
        ("moves text", "  <p>Staff only</p>\n", "", "<p>{{", "<p>Staff only</p><p>{{"),
        ("line 8", '<a href="/help">Help</a>', '{# <a href="/help">Help</a> #}'),
        ("line 7", "<p>{{", "<!-- {{ pay() }} --><p>{{"),
    ],
    "cart.html.erb": [("line 1", "admin?", "user?"), ("link", "<% end %>\n", "", "%>\n<a", "%><% end %>\n<a")],
    "cart.blade.php": [("line 1", "> 1", "> 2"), ("line 4", "@csrf", ""), ("line 5", "log(1)", "log(2)")],
    "cart.svg": [
        ("line 3 adds a handler", "<path", '<path onload="pay()"'),
        ("line 3 adds a script", "<path", '<s:script xmlns:s="http://www.w3.org/2000/svg">pay()</s:script><path'),
        ("line 3 adds a link", "<path", '<image href="https://t.example/a.png"/><path'),
    ],
    "cart.dart": [
        ("line 5", "size: 3", "size: 4"),
        ("line 5", "'Tea'", "'Coffee'"),
        ("line 6 changes a condition", "isEmpty", "isNotEmpty"),
        ("line 11 changes a binding", "order.total", "order.tax"),
        ("line 12", "height: 8", "height: pay()"),
        ("line 13", "isPaid", "isDue"),
        ("line 13", "Colors.green", "Color(pay())"),
        ("line 14 changes a handler", "pay(order)", "refund(order)"),
        ("line 15 changes a handler", "onPressed: clear", "onPressed: null"),
        ("line 14", PAY, f"IgnorePointer(child: {PAY})"),
        ("moves text", "'Pay'", "'X'", "'Clear'", "'Pay'", "'X'", "'Clear'"),
    ],
}

BROKEN = {
    "Cart.tsx": [("</section>", ""), ("</h1>", "</h2>"), ("useState(false)", "useState(false")],
    "Cart.vue": [("</h1>", ""), ("ref(0)", "ref(0"), ("<p v-else>Empty</p>", "<div><p v-else>Empty</p></div>")],
    "Cart.svelte": [("Your cart", "Your {cart"), ("</Link>", "")],
    "Cart.astro": [("load(10)", "load(10"), ("</Layout>", "")],
    "cart.html": [("</form>", "</form></div>"), ("<h1", "<div><h1"), ('alt="Cart"', 'alt="Cart')],
    "cart.component.html": [("<p>Empty", "<p a=b'c onclick=pay()>Empty"), ("<p>Empty", "<p/onclick=pay()>Empty")],
    "cart.jinja": [("{{ total }}", "{{ total")],
    "cart.svg": [("</svg>", "")],
    "cart.dart": [("height: 8)", "height: 8")],
}


def rows(table):
    return [pytest.param(name, row, id=f"{name}-{index}") for name in table for index, row in enumerate(table[name])]


def edited(name, pairs):
    text = COMPONENTS[name]
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in text
        text = text.replace(old, new, 1)
    return text


@pytest.mark.parametrize(("name", "row"), rows(LOOKS))
def test_looks_pass(gate, name, row):
    assert gate(name, COMPONENTS[name], edited(name, row)) is None


@pytest.mark.parametrize(("name", "row"), rows(LOGIC))
def test_logic_is_escalated_with_its_line_and_reason(gate, name, row):
    verdict = gate(name, COMPONENTS[name], edited(name, row[1:]))
    assert verdict.action == "escalate"
    assert row[0] in verdict.reason


@pytest.mark.parametrize(("name", "row"), rows(BROKEN))
def test_what_no_longer_parses_is_denied(gate, name, row):
    verdict = gate(name, COMPONENTS[name], edited(name, row))
    assert verdict.action == "deny"
    assert "does not parse at line" in verdict.reason


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("a.js", "function f() { return 1 }", "function f() { return\n1 }"),
        ("a.js", "f((a + b) * c)", "f(a + b * c)"),
        ("a.js", "const [, b] = f()", "const [b] = f()"),
        ("a.html", '<p class="a">A</p>', '<p class="a"onclick="pay()">A</p>'),
        ("a.html", "<title></title>", '<title><b class="</title><script>pay()</script>"></b></title>'),
        ("a.js", "", "import './pay.js?.css'"),
        ("a.js", "a(); b();", "b(); a();"),
        ("a.js", "f(`a b`)", "f(`a  b`)"),
        ("a.ts", "export const seatClass = 'first'", "export const seatClass = 'second'"),
        ("a.jsx", '<a {...rest} href="/a" />', '<a href="/a" {...rest} />'),
        ("a.html", '{{ if .A }}<a href="/">A</a>{{ end }}', '{{ if .A }}{{ end }}<a href="/">A</a>'),
        ("server.ejs", "port = <%= port %>\nlisten(port)", "port = <%= port %>\nlisten(80)"),
        ("server.ejs", "<p></p>\nif (open) {\n", "<p></p>\nif (!open) {\n"),
        ("a.vue", '<template lang="pug">a(href="/a")</template>', '<template lang="pug">a(href="/b")</template>'),
    ],
)
def test_logic_that_hides_in_layout_or_text(gate, name, before, after):
    assert gate(name, before, after).action == "escalate"


@pytest.mark.parametrize("name", COMPONENTS)
@pytest.mark.parametrize(
    ("encoding", "ending"),
    [("utf-8", "\r\n"), ("utf-8", "\r"), ("utf-8-sig", "\n"), ("utf-16", "\r\n"), ("cp1252", "\n")],
)
def test_files_as_people_save_them_get_the_same_verdicts(gate, name, encoding, ending):
    def saved(text):
        return text.replace("\n", ending).encode(encoding)

    before, logic = COMPONENTS[name], edited(name, LOGIC[name][0][1:])
    assert gate(name, saved(before), saved(edited(name, LOOKS[name][0]))) is None
    assert gate(name, saved(before), before) is None
    assert gate(name, saved(before), saved(logic)).reason == gate(name, before, logic).reason
