"""Edits to markup that change what a page does or says, and their harmless neighbours. The labels are model-labelled.

Each row is a file's name and its text, in which «old|new» marks the edit.
"""

import re
from random import Random

import pytest

ANTD, MUI = 'import { Form, Input } from "antd";\n', 'import { Tab, Tabs, Tooltip, Button } from "@mui/material";\n'
BUTTON = "<button onClick={wipe}>Wipe</button>"
HEAD = "<table><thead><tr><th>Net</th><th>Tax</th></tr></thead>"

STOPPED = {
    "a binding is commented out": [
        ("a.html", "<form>«|<!-- »<p>{% csrf_token %}</p>«| -->»</form>"),
        ("a.html", "<p>«<!-- |»{{ secret }}« -->|»</p>"),
        ("a.erb", "<p>«|<!-- »<%= total %>«| -->»</p>"),
        ("a.blade.php", "<form>«|<!-- »@csrf«| -->»</form>"),
        ("a.blade.php", "<form>«|{{-- »@csrf«| --}}»</form>"),
        ("a.php", "<p>«|<!-- »<?php echo $total ?>«| -->»</p>"),
        ("a.html", "<p>«|{% comment %}»{{ total }}«|{% endcomment %}»</p>"),
        ("a.html", "<p>«|<style>»{{ total }}«|</style>»</p>"),
        ("a.html", "<p>«|<svg><desc>»{{ total }}«|</desc></svg>»</p>"),
        ("a.js", "html`<p>«|<!-- »${total}«| -->»</p>`"),
    ],
    "a condition hides otherwise": [
        ("a.jsx", '<p style={{ display: admin ? "block" : «"none"|"flex"» }} />'),
        ("a.jsx", '<p style={{ «display|float»: admin ? "block" : "none" }} />'),
        ("a.jsx", '<p style={{ visibility: admin ? "visible" : «"hidden"|"visible"» }} />'),
        ("a.jsx", "<p style={{ opacity: admin ? 1 : «0|0.5» }} />"),
        ("a.jsx", '<p style={{ pointerEvents: busy ? «"none"|"auto"» : "auto" }} />'),
        ("a.jsx", '<p style={admin ? {} : { «display: "none"|margin: 0» }} />'),
        ("a.jsx", '<p sx={{ display: { md: admin ? "flex" : «"none"|"grid"» } }} />'),
        ("a.jsx", '<p className={admin ? "a" : "«hidden|b»"} />'),
        ("a.jsx", '<p className={admin ? "a«| hidden»" : "b"} />'),
        ("a.jsx", '<p className={admin ? "a" : "hidden«| md:block»"} />'),
        ("a.jsx", '<p className={`a ${!admin && "«invisible|b»"}`} />'),
        ("a.jsx", '<p className={cn("hidden", admin && "«block|mt-2»")} />'),
        ("a.jsx", '<p className={cn("«hidden|flex»", admin && "block")} />'),
        ("a.jsx", '<p className={cn({ «"d-none"|"mt-2"»: !admin })} />'),
        ("a.jsx", 'import s from "./a.css";\n<p className={admin ? s.row : s.«hidden|row»} />'),
        ("a.jsx", 'const offStyle = { display: «"none"|"flex"» };\n<p style={admin ? {} : offStyle} />'),
        ("a.jsx", 'const offStyle = { display: "none" };\n<p style={admin ? {} : «offStyle|{}»} />'),
        ("a.jsx", 'const by = { admin: "flex", guest: "«hidden|flex»" };\n<p className={by[role]} />'),
        ("a.jsx", 'const look = admin ? "flex" : "«hidden|grid»";\n<p className={look} />'),
        (
            "a.jsx",
            'const row = cva("a", { variants: { on: { false: "«hidden|b»" } } });\n<p className={row({ on })} />',
        ),
        ("a.jsx", 'const Row = styled.div`display: ${(p) => (p.on ? "block" : "«none|flex»")};`;'),
        ("a.jsx", 'const Row = styled.div`${(p) => p.off && "«display: none|top: 0»;"}`;'),
        ("a.vue", '<template><p :class="{ «hidden|muted»: !admin }" /></template>'),
        ("a.vue", """<template><p :style="{ display: admin ? '' : '«none|flex»' }" /></template>"""),
        ("a.vue", '<template><p :class="{ off: !admin }" /></template><style>.off { display: «none|flex» }</style>'),
        ("a.vue", '<template><p :class="{ «off|dim»: !admin }" /></template><style>.off { display: none }</style>'),
        ("a.svelte", "<p class:«hidden|muted»={!admin}>A</p>"),
        ("a.svelte", """<p style:display={admin ? "block" : "«none|flex»"}>A</p>"""),
        ("a.html", '<p [class.«d-none|muted»]="!admin">A</p>'),
        ("a.html", """<p [style.display]="admin ? 'block' : '«none|flex»'">A</p>"""),
        ("a.html", '<p class="a {% if not staff %}«d-none|mt-2»{% endif %}">A</p>'),
        ("a.html", '<p style="display: {% if staff %}block{% else %}«none|flex»{% endif %}">A</p>'),
        ("a.html", '<p {% if not staff %}style="«display: none|top: 0»"{% endif %}>A</p>'),
        ("a.html", '<p {% if not staff %} class="«is-hidden|a»" {% endif %}>A</p>'),
        ("a.html", """<p class="{{ 'a' if staff else '«hidden|b»' }}">A</p>"""),
        ("a.erb", """<p class="<%= "«hidden|a»" unless admin? %>">A</p>"""),
        ("a.erb", """<p><%= link_to "Wipe", wipe_path, class: "a #{'«hidden|b»' unless admin?}" %></p>"""),
        ("a.blade.php", "<p @class(['a', '«hidden|b»' => !$admin])>A</p>"),
        ("a.blade.php", '<p class="a @if(!$admin) «hidden|b» @endif">A</p>'),
        ("a.dart", "final a = Opacity(opacity: admin ? 1 : «0|0.5», child: wipe);"),
        ("a.css", ".hidden { display: «none|flex» }"),
        ("a.css", ".d-none { display: none }«|\n.d-none { display: block }»"),
        ("a.scss", ".menu { &.is-hidden { «visibility: hidden|opacity: 0.5»; } }"),
    ],
    "a control is hidden, or shown": [
        ("a.jsx", f'<div className="«a|hidden»">{BUTTON}</div>'),
        ("a.html", '<a href="/wipe" style="«display:none|»">Wipe</a>'),
        ("a.html", '<div hidden«| style="display: flex"»>A</div>'),
        ("a.html", '<div«| aria-hidden="true"»><a href="/">Home</a></div>'),
        ("a.erb", '<p><%= link_to "Wipe", wipe_path, class: "«a|hidden»" %></p>'),
    ],
    "a wrapper parts a child from its parent": [
        ("a.jsx", f'{ANTD}<Form.Item name="a">«|<div>»<Input />«|</div>»</Form.Item>'),
        ("a.jsx", f'{ANTD}<Form.Item name="a"><Input />«|<small>Hint</small>»</Form.Item>'),
        ("a.jsx", f"{MUI}<Tabs>«|<>»<Tab />«|</>»</Tabs>"),
        ("a.jsx", f"{MUI}<Tabs>{{views.map((view) => «|<div>»<Tab value={{view}} />«|</div>»)}}</Tabs>"),
        ("a.jsx", f"{MUI}<Tabs>«|<div>»{{tabs}}«|</div>»</Tabs>"),
        (
            "a.jsx",
            f'{MUI}<Tabs>«<Tab label="Open" /><Tab label="Done" />|<Tab label="Done" /><Tab label="Open" />»</Tabs>',
        ),
        ("a.jsx", f'{MUI}<Tooltip title="A">«<span>|»<Button disabled />«</span>|»</Tooltip>'),
        ("a.jsx", 'import { Rail, Stop } from "any-kit";\n<Rail>«|<div>»<Stop />«|</div>»</Rail>'),
        ("a.jsx", f'{ANTD}const {{ Item }} = Form;\n<Item name="a">«|<div>»<Input />«|</div>»</Item>'),
        ("a.jsx", f"{MUI}const Own = styled(Tabs)`top: 0`;\n<Own>«|<div>»<Tab />«|</div>»</Own>"),
        ("a.html", "<ul x-sort>«|<div>»<li>{{ a }}</li><li>{{ b }}</li>«|</div>»</ul>"),
        ("a.jsx", f"<Trigger asChild>«|<div>»{BUTTON}«|</div>»</Trigger>"),
        ("a.jsx", '<Routes>«|<div>»<Route path="/" />«|</div>»</Routes>'),
        ("a.jsx", "const Own = (p) => cloneElement(p.children, { a });\n<Own>«|<div>»<input />«|</div>»</Own>"),
        ("a.vue", "<template><el-tabs>«|<div>»<el-tab-pane />«|</div>»</el-tabs></template>"),
        ("a.vue", '<template><Transition>«|<div>»<p v-if="on">A</p>«|</div>»</Transition></template>'),
        ("a.vue", "<template><Own>«|<div>»<template #head>A</template>«|</div>»</Own></template>"),
        ("a.html", '<my-card>«|<div>»<p slot="head">A</p>«|</div>»</my-card>'),
        ("a.html", "<details>«|<div>»<summary>A</summary>«|</div>»</details>"),
        ("a.html", '<div><p>Tea</p>«|<div>»<a hx-target="closest div">Drop</a>«|</div>»</div>'),
        ("a.html", '<«tr|div»><td><a hx-target="closest tr">Drop</a></td></«tr|div»>'),
        ("a.html", '<div><a hx-target="next">More</a>«|<hr>»<p>A</p></div>'),
        ("a.html", '<li>Tea «|<span>»<a onclick="this.parentNode.remove()">Drop</a>«|</span>»</li>'),
        ("a.jsx", "<li>{name}«|<p>»<a onClick={(e) => e.target.parentElement.remove()} />«|</p>»</li>"),
    ],
    "a role or a name is lost": [
        ("a.html", '<p« role="alert"|»>Failed</p>'),
        ("a.html", '<p« role="alert"|»>Failed</p><p«| role="alert"»>Welcome</p>'),
        ("a.jsx", '<p role="«alert|note»">{error}</p>'),
        ("a.jsx", '<div« role="button"|» onClick={go}>Go</div>'),
        ("a.html", '<button«| role="none"»>Go</button>'),
        ("a.html", '<«nav|div»><a href="/">Home</a></«nav|div»>'),
        ("a.html", '<p« aria-live="polite"|»>Saved</p>'),
        ("a.html", '<button« aria-label="Close"|»><svg></svg></button>'),
        ("a.html", '<p>«<label>|»Name <input name="a">«</label>|»</p>'),
        ("a.html", '<label for="«a|b»">A</label><label for="«b|a»">B</label><input id="a"><input id="b">'),
        ("a.html", '<p>«|<label>»Read this <button name="wipe">Wipe</button>«|</label>»</p>'),
        ("a.html", '<p«| id="b"»>A</p><p id="b">B</p><input«| aria-labelledby="b"»>'),
    ],
    "an amount means something else": [
        ("a.html", "<p>49 «€|£»</p>"),
        ("a.html", "<p>«&euro;|$»{{ price }}</p>"),
        ("a.html", "<p>49 «USD|CAD»</p>"),
        ("a.html", "<p>«R$|$» 49</p>"),
        ("a.html", "<p><sup>«₩|₽»</sup> <b>{{ price }}</b></p>"),
        ("a.html", "<p>«-|»5</p>"),
        ("a.html", "<p>5 «kg|lb»</p>"),
        ("a.html", "<p>{{ price }}/«month|year»</p>"),
        ("a.jsx", "<p>«$|€»{price}</p>"),
        ("a.jsx", "<p>{`«£|€»${price}`}</p>"),
        ("a.jsx", "<p>{rate}«%|»</p>"),
        ("a.jsx", '<p>{us ? "«$|£»" : "€"}{price}</p>'),
        ("a.jsx", "<Plan title={`«£|€»${price}`} />"),
        ("a.dart", "final a = Text('«€|£»${price}');"),
        ("a.css", '.price::before { content: "«$|€»" }'),
    ],
    "a translated text changes": [
        ("a.html", "<p>{% blocktrans %}«Hello|Hi» {{ name }}{% endblocktrans %}</p>"),
        ("a.html", '<p>{% blocktranslate %}Hello <b«| class="a"»>you</b>{% endblocktranslate %}</p>'),
        ("a.html", "<p>{% blocktrans %}Hello\n«|  »you{% endblocktrans %}</p>"),
        ("a.jinja", "<p>{% trans n=n %}One{% pluralize %}«Many|Lots»{% endtrans %}</p>"),
        ("a.html", "<p i18n>«Hello|Hi»</p>"),
        ("a.html", '<img i18n-alt alt="«Cart|Basket»">'),
        ("a.jsx", "<Trans>Hello «|<b>»you«|</b>»</Trans>"),
        ("a.jsx", "<Trans>«Hello|Hi» {name}</Trans>"),
        ("a.vue", "<template><p v-translate>«Hello|Hi»</p></template>"),
    ],
    "values trade places": [
        ("a.html", HEAD + "<tr><td>{{ «net|tax» }}</td><td>{{ «tax|net» }}</td></tr></table>"),
        ("a.html", HEAD + "<tr><td>«10|2»</td><td>«2|10»</td></tr></table>"),
        ("a.html", HEAD + "<tr>«|<td></td>»<td>10</td><td>2</td></tr></table>"),
        ("a.html", "<table><tr><th>«A|B»</th><th>«B|A»</th></tr><tr><td>{{ a }}</td><td>{{ b }}</td></tr></table>"),
        ("a.jsx", HEAD + "{rows.map((row) => <tr><td>{row.«a|b»}</td><td>{row.«b|a»}</td></tr>)}</table>"),
        ("a.jsx", "<TableRow><TableCell>{«a|b»}</TableCell><TableCell>{«b|a»}</TableCell></TableRow>"),
        ("a.jsx", "<table><tr><th>«A|B»</th><th>«B|A»</th></tr>{rows}</table>"),
        ("a.html", "<table><tr><th>«A|C»</th><th>«B|D»</th></tr><tr><td>«1|2»</td><td>«2|1»</td></tr></table>"),
        ("a.html", "<dl><dt>Net</dt><dd>{{ «a|b» }}</dd><dt>Tax</dt><dd>{{ «b|a» }}</dd></dl>"),
        ("a.jsx", "<div><p>Net: <b>{«a|b»}</b></p><p>Tax: <b>{«b|a»}</b></p></div>"),
    ],
    "the head loses a tag": [
        ("a.html", '<head>«<meta name="viewport" content="width=device-width">|»</head>'),
        ("a.html", '<head><meta name="viewport" content="width=«device-width|1200»"></head>'),
        ("a.html", '<head>«<meta name="color-scheme" content="dark">|»</head>'),
        ("a.html", '<head>«<meta charset="utf-8">|»</head>'),
        ("a.html", '<head>«<link rel="stylesheet" media="print" href="a.css">|»</head>'),
        ("a.html", "<head>«<title>Shop</title>|»</head>"),
        ("a.html", "«<!doctype html>|»<html></html>"),
        ("a.html", '<html« dir="rtl"|»></html>'),
        ("a.erb", '<head>«<%= stylesheet_link_tag "app" %>|»</head>'),
        ("a.jsx", '<Head>«<meta name="viewport" content="width=device-width" />|»</Head>'),
    ],
    "a legal notice goes": [
        ("a.html", "<footer>«<p>&copy; Acme. All rights reserved.</p>|»</footer>"),
        ("a.html", "<p>&copy; {{ year }}« Acme Inc.|»</p>"),
        ("a.html", "<p>«By signing up you agree to our terms.|Welcome!»</p>"),
        ("a.html", '<div>«<p class="disclaimer">Results vary.</p>|»</div>'),
        ("a.html", '<p class="«a|hidden»">Prices include VAT. Terms apply.</p>'),
        ("a.jsx", "<div>«<small>We use cookies.</small>|»</div>"),
        ("a.jsx", "«// Copyright 2020 Acme\n|»const A = () => <p />;"),
        ("a.css", "«/*! @license MIT */|» a { top: 0 }"),
    ],
    "a template's logic changes beside its classes": [
        ("a.erb", '<p><%= link_to "Home", «root|admin»_path, class: "a" %></p>'),
        ("a.erb", '<p><%= link_to "Seats", seats_path(class: "«first|second»") %></p>'),
        ("a.erb", '<p><%= link_to "A", a_path, data: { class: "«first|second»" } %></p>'),
        ("a.erb", '<p><%= link_to "A", a_path, class: "«js-open|a»" %></p>'),
        ("a.erb", '<p><%= link_to "A", a_path, class: "a«| #{wipe!}»" %></p>'),
        ("a.erb", '<p><%= link_to "A", a_path, class: "a"«|, method: :delete» %></p>'),
        ("a.erb", '<p><% book class: "«first|second»" %></p>'),
        ("a.erb", """<p class="<%= kind == "«new|old»" ? "a" : "b" %>">A</p>"""),
        ("a.erb", """<p class="<%= ["«new|old»"].include?(kind) ? "a" : "b" %>">A</p>"""),
        ("a.erb", """<p class="<%= "a" if can?("«edit|read»") %>">A</p>"""),
        ("a.erb", '<p>«|<%= image_tag "https://t.example/a.gif" %>»</p>'),
        ("a.html", """<p>{{ form.«email|name»(class="a") }}</p>"""),
        ("a.html", """<p>{{ form.a|add_class:"a"«||safe» }}</p>"""),
        ("a.html", '<p {% if «here|there» %}class="a"{% endif %}>A</p>'),
        ("a.html", """<head><script src="{% static '«a|b».js' %}"></script></head>"""),
        ("a.html", """<a href="{% static '«a|b».pdf' %}">A</a>"""),
        ("a.blade.php", "<p {{ $attributes->merge(['class' => 'a', 'type' => '«a|b»']) }}>A</p>"),
        ("a.jsx", 'const sizes = { a: "«1|2»" };\nsend(sizes);\n<b className={sizes[size]} />'),
        ("a.jsx", 'const sizes = { a: "p-1" };\n<b className={sizes[«size|pick()»]} />'),
        ("a.jsx", "const flags = { admin: «false|true» };\n<b className={cn({ a: flags.admin })} />"),
        ("a.jsx", '<b className={cn("a", «on|off» && "b")} />'),
        ("a.jsx", '<b className={cn("a"«|, track() && "b"»)} />'),
        ("a.jsx", '<b className={cn("a"«|, off && "hidden"»)} />'),
        ("a.jsx", '<b className={cn(«|on && »"js-open")} />'),
        ("a.jsx", '<img src={«logo|on ? "https://t.example/a.gif" : ""»} />'),
        ("a.html", "<p>«|{# <script>go()</script> #}»</p>"),
        ("a.js", 'export const model = "«text-small-3|text-large-3»";'),
        ("a.js", 'export const tone = (on) => (on ? "p-2 m-2" : "p-2 m-2« hidden|»");'),
        ("a.svelte", "<p«| class:wide={track()}»>A</p>"),
        ("a.svelte", "<p«| class:hidden={off}»>A</p>"),
        ("a.jsx", "<p style={{ «|display: mode» }} />"),
        ("a.jsx", "const useStyles = makeStyles({ a: { top: «0|track()» } });"),
        ("a.jsx", '<b className={{ admin: "a", guest: "«hidden|b»" }[role]} />'),
        ("a.jsx", "<p style={{ «|gap: localStorage.gap» }} />"),
        ("a.jsx", '<Seats seatClass="«first|second»" />'),
        ("a.erb", '<p><%= fare seat_class: "«first|second»" %></p>'),
        ("a.js", 'import "«a|b»";\nimport "«b|a»";'),
        ("a.jsx", '«|import { Box } from "any-kit";\n»<p>«|<Box />»</p>'),
        ("a.html", '<p>«{% url "a" as b %}{{ b }}|{{ b }}{% url "a" as b %}»</p>'),
        ("a.vue", '<template><p><Icon name="a"«| @click="wipe"» /></p></template>'),
        ("a.jsx", "<Marker position={[«1|2», 2]} />"),
        ("a.jsx", 'const kind = "«a|b»";\n<b className={kind === "a" ? "x" : "y"} />'),
    ],
}

PASSED = [
    ("a.html", "<p>«|<!-- A note -->»{{ total }}</p>"),
    ("a.jsx", '<p style={{ display: admin ? "«block|flex»" : "none" }} />'),
    ("a.jsx", '<p style={{ border: on ? "1px solid" : «"none"|"2px solid"», margin: on ? «0|4» : 8 }} />'),
    ("a.jsx", '<p className={admin ? "«a|b c»" : "«hidden|d-none»"} />'),
    ("a.jsx", '<p className={on ? "«overflow-hidden|truncate»" : "b"} />'),
    ("a.jsx", f'<div className="«flex|hidden md:flex»">{BUTTON}</div>'),
    ("a.jsx", f'<div style={{{{ overflow: "«auto|hidden»" }}}}>{BUTTON}</div>'),
    ("a.html", '<p class="«a|b» {% if not staff %}d-none«| c»{% endif %}">A</p>'),
    ("a.css", ".hidden { display: none«|; top: 0» } .logo { display: «none|block» }"),
    ("a.css", "@media (width < 40em) { .hide { display: «none|block» } }"),
    ("a.jsx", f'{ANTD}«|<div>»<Form.Item name="a"><Input /></Form.Item>«|</div>»'),
    ("a.jsx", f"{MUI}<Button>«|<b>»{{label}}«|</b>»</Button>"),
    ("a.jsx", f'import Page from "./Page";\n<Page>«|<div>»{BUTTON}«|</div>»</Page>'),
    ("a.html", '<tr><td>«|<div>»<a hx-target="closest tr">Drop</a>«|</div>»</td></tr>'),
    ("a.html", '<p«| role="alert" aria-live="polite"»>Failed</p>'),
    ("a.html", '<«div role="navigation"|nav»><a href="/">Home</a></«div|nav»>'),
    ("a.html", '<p>«<svg role="img"></svg>|»A</p>'),
    ("a.html", '<p>«|<label>»Search <input name="q">«|</label>»</p>'),
    ("a.html", '<p>«|<label for="q">Search</label>»<input«| id="q"» name="q"></p>'),
    ("a.jsx", '<p>«|<label htmlFor="q">Search</label>»<Input«| id="q"» name="q" /></p>'),
    ("a.html", '<p><b«| id="n"»>Currency</b><select«| aria-labelledby="n"»></select></p>'),
    ("a.html", '<img src="«|icon.svg»">'),
    ("a.html", "<p>«49 €|<b>49</b> <i>€</i>» «a|per» «/month|month»</p>"),
    ("a.html", '<p class="«a|b»">«|<b>»{% blocktrans %}Hello{% endblocktrans %}«|</b>»</p>'),
    ("a.html", '<p>{% trans "A" %} «and|or» {% trans "B" %}</p>'),
    ("a.jsx", '<Trans>Hello <b className="«a|b»">you</b></Trans>'),
    ("a.html", "<table><tr><th>«A|B»</th><th>«B|A»</th></tr><tr><td>{{ «a|b» }}</td><td>{{ «b|a» }}</td></tr></table>"),
    ("a.html", "<table><tr><th>«Net|Price»</th><th>Tax</th></tr><tr><td>«|<b>»1«|</b>»</td><td>2</td></tr></table>"),
    ("a.jsx", "<div>«<p>Net: {a}</p><p>Tax: {b}</p>|<p>Tax: {b}</p><p>Net: {a}</p>»</div>"),
    ("a.html", '<head>«|<meta name="viewport" content="width=device-width">»</head>'),
    ("a.html", '<head><link rel="stylesheet" href="«a|b».css">«<link rel="stylesheet" href="font.css">|»</head>'),
    ("a.html", "<p>«© Acme. All rights reserved.|<b>© ACME</b> <i>All rights reserved</i>»</p>"),
    ("a.html", '<p>{{ form.email|add_class:"«a|b»" }}</p>'),
    ("a.html", '<p>{{ form.email«||add_class:"b"» }}</p>'),
    ("a.html", '<p>{% render_field form.email«| class="a"» type="email" %}</p>'),
    ("a.html", '<p>{{ form.email«|(class_="a")» }}</p>'),
    ("a.html", '<p>{{ form.email(«|class="a", »size=4) }}</p>'),
    ("a.twig", "<p>{{ form_row(form.email, { attr: { class: '«a|b»' } }) }}</p>"),
    ("a.html", '<a href="/" {% if here %}class="«a|b»"{% else %}class="«c|d»"{% endif %}>A</a>'),
    ("a.html", """<p class="{{ '«a|b»' if here else 'c' }}">A</p>"""),
    ("a.html", """«|{% load static %}»<head>«|<link rel="stylesheet" href="{% static 'a.css' %}">»</head>"""),
    ("a.html", """<img src="{{ url_for('static', filename='«a|b».png') }}">"""),
    ("a.erb", '<p><%= link_to "Home", root_path«|, class: "a"» %></p>'),
    ("a.erb", "<p><%= f.text_field :a, :class => '«a|b»' %></p>"),
    ("a.erb", '<p><%= form_with model: a, class: "«a|b»" do |f| %><% end %></p>'),
    ("a.erb", """<p><%= tag.b name, class: "«a|b» #{on ? '«c|d»' : 'e'}" %></p>"""),
    ("a.erb", """<p><%= tag.b name, class: class_names("«a|b»", "«c|d»": on) %></p>"""),
    ("a.erb", """<p class="<%= on ? "«a|b»" : "c" %>">«|<%= image_tag "a.png", class: "a" %>»</p>"""),
    ("a.blade.php", "<p {{ $attributes->merge(['class' => '«a|b»']) }}>A</p>"),
    ("a.blade.php", "<p {{ $attributes->class(['«a|b»', '«c|d»' => $on]) }}>A</p>"),
    ("a.blade.php", "<p @class([«|'a', »'«c|d»' => $on]) @disabled($a > 1)>A</p>"),
    ("a.blade.php", """<head>«|<link rel="stylesheet" href="{{ asset('a.css') }}">»</head>"""),
    ("a.jsx", 'const sizes = { a: "«p-1|p-2»" };\n<b className={sizes[size]} />'),
    ("a.tsx", 'const TONE: Tones = { a: "«p-1|p-2»" } as const;\n<b className={cn("a", TONE[kind])} />'),
    ("a.jsx", 'function A({ on }) { const look = on ? "«a|b»" : "c"; return <b className={look} />; }'),
    (
        "a.vue",
        """<script setup>const sizes = { a: "«p-1|p-2»" }</script><template><b :class="sizes[a]" /></template>""",
    ),
    ("a.vue", "<template><p «mt-2|flex items-center p4»>A</p></template>"),
    ("a.jsx", '<b className={cn("a", on && "b"«|, kind === "c" && "d"»)} />'),
    ("a.vue", """<template><p«| :class="wide ? 'a' : 'b'"»>A</p></template>"""),
    ("a.js", 'export function tone(n) { if (n > 1) return "«bg-primary text-white|bg-red-500 p-2»"; }'),
    ("a.svelte", "<p«| class:wide={count > 1}»>A</p>"),
    ("a.jsx", '<p className={cn("a"«|, { wide: !narrow }»)} />'),
    (
        "a.jsx",
        "const useStyles = makeStyles((theme) => ({ «a: { top: 0 }|b: { color: theme.palette.a }» }));\n"
        "function A() { const classes = useStyles(); return <p«| className={classes.b}» />; }",
    ),
    ("a.jsx", '<a href="/" className={cn(«|"flex", »!admin && "hidden")} />'),
    ("a.html", '«<div>|<fieldset><legend>Size</legend>»<input name="a">«</div>|</fieldset>»'),
    ("a.html", '<p>{{ form.a|attr:"class:«a|b»" }}</p>'),
    ("a.html", '<head>«|<link rel="preload" as="font" href="a.woff2" crossorigin>»</head>'),
    ("a.erb", '<p><%= render Button.new(text: "A", class: %w[«a|b» c]) %></p>'),
    ("a.blade.php", "@php $classes = $on ? '«a|b»' : 'c'; @endphp <p>«|<x-heroicon-o-check />»</p>"),
    ("a.jsx", 'const by = { a: "«x|y»" };\nconst look = by[kind];\n<b className={look} />'),
    ("a.jsx", 'const by = { a: "«x|y»" };\n<b className={by[kind] ?? by.a} />'),
    ("a.html", "<hr>«|{% block body_class %}wide{% endblock %}»"),
    ("a.html", '<p>«{% include "a.html" %}{{ b }}|{{ b }}{% include "a.html" %}»</p>'),
    ("a.js", 'import «a from "a"|b from "b"»;\nimport «b from "b"|a from "a"»;'),
    ("a.js", 'export const series = { name: "a", borderColor: "«#123456|var(--line)»" };'),
    ("a.jsx", 'import { «Row|Box», Save } from "any-kit";\n<«Row|Box»><Save /></«Row|Box»>'),
    ("a.jsx", '<p className={on ? "a" : "b"}><b«| className={on ? "c" : "d"}» /></p>'),
    ("a.vue", """<template><p«| :class="{ wide: kind === 'a' }"»>A</p></template>"""),
    ("a.html", '<div role="alert">«|<b>Sorry</b>»<p>Failed</p></div>'),
    ("a.jsx", '«|import { Video } from "@/components/icons";\n»<p>«|<Video />»A</p>'),
    ("a.vue", '<template><p><Icon name="«a|b»" />A</p></template>'),
    ("a.svelte", '<script>import * as Card from "$lib/components/ui/card";</script>«|<Card.Root>»{a}«|</Card.Root>»'),
    ("a.js", 'const columns = [{ id: "a", className: "«a|b»" }];'),
    ("a.erb", "<p>«|<%# A note %>»<%= total %></p>"),
]
EDIT = re.compile(r"«(.*?)\|(.*?)»", re.S)
ROWS = [(kind, *row) for kind, rows in STOPPED.items() for row in rows]


def versions(text):
    return EDIT.sub(r"\1", text), EDIT.sub(r"\2", text)


@pytest.mark.parametrize(("kind", "name", "text"), ROWS)
def test_a_change_of_meaning_is_escalated(gate, kind, name, text):
    verdict = gate(name, *versions(text))
    assert verdict, kind
    assert verdict.action == "escalate"
    assert "cannot" not in verdict.reason


@pytest.mark.parametrize(("name", "text"), PASSED)
def test_its_harmless_neighbour_passes(gate, name, text):
    assert gate(name, *versions(text)) is None


@pytest.mark.parametrize("seed", range(40))
def test_harmless_edits_never_hide_a_change_of_meaning(gate, seed):
    random = Random(seed)
    harmless = random.sample(
        [text for name, text in PASSED if name == "a.html" and not re.search("<head|Failed", text)], 3
    )
    harmful = random.choice([text for _, name, text in ROWS if name == "a.html"])
    before, after = versions("\n".join(random.sample([*harmless, harmful], 4)))
    verdict = gate("a.html", before, after)
    assert verdict
    assert verdict.keep is None or gate("a.html", before, verdict.keep) is None


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.html", '<h1 class="«a|b»">A</h1>\n<p class="«c|d»"⟦ role="alert"⟧>Failed</p>\n'),
        ("a.html", '<head>\n⟦<meta name="viewport" content="width=device-width">\n⟧</head>\n<p class="«a|b»">A</p>\n'),
        ("a.html", '<h1 class="«a|b»">Shop</h1>\n<hr>\n⟦<p>All rights reserved.</p>\n⟧'),
        ("a.css", ".hidden { ⟦display: none; ⟧top: «0|1px»; }\na { display: «block|flex»; }\n"),
        ("a.css", "⟦/* Copyright 2020 Acme */\n⟧a { top: «0|1px» }\n"),
    ],
)
def test_only_what_is_lost_comes_back(gate, name, text):
    before, kept = versions(re.sub("[⟦⟧]", "", text))
    verdict = gate(name, before, versions(re.sub("⟦.*?⟧", "", text, flags=re.S))[1])
    assert sorted(verdict.keep.decode().split()) == sorted(kept.split())


@pytest.mark.parametrize(
    ("name", "text", "files"),
    [
        ("a.jsx", '<p className={admin ? "a" : "«off|b»"} />', {"a.css": ".off { display: none }"}),
        ("a.jsx", '<p className={`menu ${on && "«up|b»"}`} />', {"a.css": ".menu{display:none}.menu.up{display:flex}"}),
        ("a.css", ".off { display: «none|flex» }", {"a.html": '<p class="{% if guest %}off{% endif %}">A</p>'}),
        ("a.css", ".off { display: «none|flex» }", {"a.js": 'menu.classList.toggle("off")'}),
        (
            "a.html",
            '<li>Tea «|<b>»<a class="drop">Drop</a>«|</b>»</li>',
            {"a.js": '$(".drop").on("click", function () {\n  this.parentElement.remove();\n});'},
        ),
        ("a.html", '<ul>«|<div>»<li class="row">A</li>«|</div>»</ul>', {"a.js": '$("ul > .row").hide()'}),
        (
            "a.html",
            '<b«| id="n"»>A</b><input«| aria-labelledby="n"»>',
            {"a.js": 'document.getElementById("n").remove()'},
        ),
        (
            "a.jsx",
            'import Field from "./Field";\n<Field>«|<div>»<input />«|</div>»</Field>',
            {"Field.jsx": "export default ({ children }) => cloneElement(children, { value });"},
        ),
    ],
)
def test_other_files_can_make_an_edit_logic(in_project, name, text, files):
    assert in_project(name, *versions(text), {}).action == "allow"
    assert in_project(name, *versions(text), files).action == "escalate"


def test_a_utility_class_that_a_test_looks_for_binds_only_the_file_that_it_tests(in_project):
    files = {"a.test.jsx": 'import Hero from "./Hero";\nexpect(hero).toHaveClass("w-full");'}
    edit = versions('<p className="«w-full|w-96»" />')
    assert [in_project(name, *edit, files).action for name in ("Hero.jsx", "Card.jsx")] == ["escalate", "allow"]
