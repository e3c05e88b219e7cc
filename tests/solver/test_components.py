"""Drift in React apps is undone as their authors write: in MUI, styled-components, Emotion, and Tailwind with cva."""

import pytest

from solver.drifting import MOUNT, assert_restored, installed, places, vite_config

pytestmark = pytest.mark.anyio

MAIN = """import { createRoot } from "react-dom/client";
import App from "./App.jsx";
createRoot(document.querySelector("#app")).render(<App />);
"""
REACT = {"vite.config.js": vite_config(), "index.html": MOUNT.format("jsx"), "main.jsx": MAIN}

MUI = REACT | {
    "theme.js": """import { createTheme } from "@mui/material/styles";

export const theme = createTheme({
  palette: { primary: { main: "«#6d28d9¦#1976d2»" } },
  typography: { h4: { fontSize: «28¦34» } },
});
""",
    "App.jsx": """import Box from "@mui/material/Box";
import Button from "@mui/material/Button";
import Stack from "@mui/material/Stack";
import { styled, ThemeProvider } from "@mui/material/styles";
import Typography from "@mui/material/Typography";
import { theme } from "./theme.js";

const Banner = styled("div")(({ theme }) => ({
  padding: theme.spacing(«2¦1»),
  background: "«#ede9fe¦#e3f2fd»",
}));

export default () => (
  <ThemeProvider theme={theme}>
    <Box sx={{ p: «5¦3», bgcolor: "#fafafa" }}>
      <Typography variant="h4" mb={«3¦1»}>Projects</Typography>
      <Banner>Your trial ends soon.</Banner>
      <Stack direction="row" spacing={«2¦4»}>
        <Button variant="contained">Upgrade</Button>
        <Button variant="contained"« sx={{ textTransform: "none" }}¦»>Later</Button>
      </Stack>
    </Box>
  </ThemeProvider>
);
""",
}


async def test_mui_is_edited_in_its_theme_its_sx_and_its_own_units(drifted, ui_review, ui_implement):
    project = await drifted(MUI, installed("react", "react-dom", "@mui/material", "@emotion/react", "@emotion/styled"))
    review = await ui_review(project, a11y=False)
    assert {("font-size", "theme.js:5"), ("background-color", "App.jsx:10"), ("padding", "App.jsx:15")} <= places(
        review
    )
    assert ("text-transform", "App.jsx:20") in places(review)
    assert "theme.js:4" in {source for _, source in places(review)}
    assert '<Typography> in App.jsx:16 "Projects"' in {finding["element"] for finding in review["findings"]}
    result = await ui_implement(project)
    assert_restored(project, MUI)
    assert (result["match_score"], result["warnings"]) == (100, [])


STYLED = REACT | {
    "styles.jsx": """import styled from "styled-components";

export { Tag } from "./styles/tag.js";
export const Card = styled.section`
  // The only card.
  padding: «32px¦12px»;
  background: ${({ $tint }) => $tint || "«#fef3c7¦#bbf7d0»"};
  color: ${({ theme }) => theme.colors.ink};

  h1 {
    margin: 0 0 «32px¦4px»;
    color: ${({ theme }) => theme.colors.brand};
  }
  ${({ $wide }) => $wide && "max-width: 600px;"}
  @media (min-width: ${({ theme }) => theme.tablet}) {
    border-radius: «12px¦2px»;
  }
`;
""",
    "styles/tag.js": """import styled from "@emotion/styled";
export const Tag = styled.b({ fontSize: «20¦14», letterSpacing: "1px" });
""",
    "App.jsx": """import { ThemeProvider } from "styled-components";
import * as S from "./styles.jsx";

const look = { colors: { brand: "«#0f766e¦#b91c1c»", ink: "#1c2430" }, tablet: "700px" };

export default () => (
  <ThemeProvider theme={look}>
    <S.Card $tint="#eef2ff" $wide><h1>Night train</h1><p>Leaves at nine.</p><S.Tag>Sleeper</S.Tag></S.Card>
    <div><><S.Card>No bicycles.</S.Card></><hr /></div>
  </ThemeProvider>
);
""",
}


async def test_styled_components_and_emotion_keep_their_interpolations(drifted, ui_review, ui_implement):
    project = await drifted(
        STYLED, installed("react", "react-dom", "styled-components", "@emotion/react", "@emotion/styled")
    )
    found = places(await ui_review(project, a11y=False))
    assert {("padding", "styles.jsx:6"), ("border-radius", "styles.jsx:16"), ("font-size", "styles/tag.js:2")} <= found
    assert ("background-color", "styles.jsx:7") in found
    result = await ui_implement(project)
    assert_restored(project, STYLED)
    assert (result["match_score"], result["warnings"]) == (100, [])


SHADCN = REACT | {
    "vite.config.js": vite_config('import tailwind from "@tailwindcss/vite";', "tailwind()"),
    "app.css": """@import "tailwindcss" source(none);
@source "./App.jsx";

:root {
  --radius: 0.5rem;
  --primary: «oklch(0.511 0.23 277)¦oklch(0.6 0.1 150)»;
}
@theme inline {
  --radius-sm: calc(var(--radius) - 4px);
  --radius-lg: var(--radius);
  --radius-xl: calc(var(--radius) + 4px);
  --color-primary: var(--primary);
}
.note {
  @apply «mt-8¦mt-2» text-primary italic;
}
""",
    "App.jsx": """import { cva } from "class-variance-authority";
import { clsx } from "clsx";
import { twMerge } from "tailwind-merge";
import "./app.css";

const cn = (...all) => twMerge(clsx(all));
const badge = cva("inline-block rounded-«full¦sm» px-4 py-1", {
  variants: { tone: { loud: "bg-primary text-white", quiet: "bg-slate-200" } },
});
const Badge = ({ tone, className, ...rest }) => <span className={cn(badge({ tone }), className)} {...rest} />;

export default () => (
  <main className="m-6 rounded-«xl¦lg» bg-slate-100 p-6">
    <h1« className="font-bold"¦»>Invoices</h1>
    <Badge tone="loud">Paid</Badge> <Badge tone="quiet">Draft</Badge>
    <p className="note">Sent on Monday.</p>
  </main>
);
""",
}
TAILWIND = (
    "react",
    "react-dom",
    "tailwindcss",
    "@tailwindcss/vite",
    "clsx",
    "tailwind-merge",
    "class-variance-authority",
)


async def test_a_tailwind_component_gets_one_word_back_and_its_variable_stays_in_oklch(drifted, ui_implement):
    project = await drifted(SHADCN, installed(*TAILWIND))
    result = await ui_implement(project)
    css = (project / "app.css").read_text()
    assert_restored(project, {"App.jsx": SHADCN["App.jsx"]})
    assert ("@apply mt-8 text-primary italic;" in css, "--primary: oklch(0.51" in css) == (True, True)
    assert (result["match_score"], result["warnings"]) == (100, [])


async def test_a_component_is_traced_though_its_caller_replaces_one_of_its_classes(drifted, ui_implement):
    files = SHADCN | {
        "app.css": '@import "tailwindcss" source(none);\n@source "./*.jsx";\n',
        "alert.jsx": 'export const look = "bg-slate-100 text-slate-900";\n',
        "card.jsx": """import { twMerge } from "tailwind-merge";
export const Card = ({ className, ...rest }) => (
  <div className={twMerge("flex flex-col gap-6 bg-slate-100 «py-6¦py-10» text-slate-900", className)} {...rest} />
);
""",
        "App.jsx": """import "./app.css";
import { Card } from "./card.jsx";
export default () => (
  <main className="grid gap-6">
    <Card className="«gap-4¦gap-1»"><h1>Invoices</h1><p>None is due.</p></Card>
    <Card className="gap-2"><h2>Customers</h2><p>Two are new.</p></Card>
  </main>
);
""",
    }
    project = await drifted(files, installed(*TAILWIND))
    result = await ui_implement(project)
    assert_restored(project, files)
    assert (result["match_score"], result["warnings"]) == (100, [])


async def test_a_breakpoint_is_added_where_the_widths_disagree(drifted, ui_implement):
    app = '<main className="bg-slate-100 p-4« md:p-12¦»"><h1>Invoices</h1><p>None is due.</p></main>'
    files = SHADCN | {
        "App.jsx": f'import "./app.css";\nexport default () => {app};\n',
        "app.css": SHADCN["app.css"].partition(":root")[0],
    }
    project = await drifted(files, installed(*TAILWIND))
    config = (project / "trueup.yaml").read_text()
    (project / "trueup.yaml").write_text(
        config.replace("targets:\n", "targets:\n- {name: phone, viewport_width: 390, design_ref: design.html}\n")
    )
    await ui_implement(project)
    assert_restored(project, files)
