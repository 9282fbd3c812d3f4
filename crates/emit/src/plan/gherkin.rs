//! One feature, with a rule for each diagram if there are several.

use itertools::Itertools;

use super::Case;

pub(super) fn text(cases: &[Case], model_file: &str) -> String {
    let has_rules = !cases.iter().map(|case| &case.diagram).all_equal();
    let indent = if has_rules { "    " } else { "  " };
    let mut lines = vec![format!("Feature: {model_file}")];
    for cases in cases.chunk_by(|one, other| one.diagram == other.diagram) {
        if has_rules {
            lines.extend([String::new(), format!("  Rule: {}", cases[0].diagram)]);
        }
        for case in cases {
            lines.push(String::new());
            lines.extend(scenario(case).into_iter().map(|line| format!("{indent}{line}")));
        }
    }
    lines.iter().flat_map(|line| [line, "\n"]).collect()
}

fn scenario(case: &Case) -> Vec<String> {
    let tags =
        case.requirements.iter().map(|tag| format!("@{}", tag.replace(['@', '#'], "_"))).join(" ");
    let mut lines = Vec::from_iter((!tags.is_empty()).then_some(tags));
    lines.push(format!("Scenario: {}", case.name));
    lines.extend((!case.summary.is_empty()).then(|| format!("  # {}", case.summary)));
    let mut previous = "";
    for row in &case.rows {
        // Once something has happened, a condition is part of what happens next.
        let steps = [
            (
                if previous.is_empty() || previous == "Given" { "Given" } else { "When" },
                &row.arrange[..],
            ),
            ("When", row.act.as_slice()),
            ("Then", &row.expect[..]),
        ];
        for (keyword, text) in steps
            .into_iter()
            .flat_map(|(keyword, texts)| texts.iter().map(move |text| (keyword, text)))
        {
            lines.push(format!("  {} {text}", if keyword == previous { "And" } else { keyword }));
            previous = keyword;
        }
    }
    lines
}
