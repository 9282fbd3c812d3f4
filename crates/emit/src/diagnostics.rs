//! Diagnostics for people and for scripts.

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use oclave_model::{Diagnostic, Severity};
use oclave_syntax::Lines;
use serde_json::{Value, json};

/// A file's diagnostics, with ranges in `text`.
pub struct Checked<'a> {
    /// As the user should see it.
    pub path: String,
    pub text: &'a str,
    pub diagnostics: Vec<Diagnostic>,
}

/// Each diagnostic under its source line.
pub fn text(files: &[Checked], is_coloured: bool) -> String {
    let renderer = if is_coloured { Renderer::styled() } else { Renderer::plain() };
    let renderer = renderer.term_width(120);
    let mut out = String::new();
    each(files, |path, lines, diagnostic| {
        let (start, line) = lines.around(diagnostic.range.start());
        let within = |offset| line.floor_char_boundary(usize::from(offset) - start);
        let span = within(diagnostic.range.start())..within(diagnostic.range.end());
        let snippet = Snippet::source(line)
            .line_start(lines.number(diagnostic.range.start()))
            .path(path)
            .annotation(AnnotationKind::Primary.span(span));
        let level = match diagnostic.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Hint => Level::NOTE.with_name("hint"),
        };
        // annotate-snippets lets a message's control characters through to the terminal.
        let is_control = |letter: char| letter.is_control() && letter != '\n';
        let help = diagnostic.help.iter().map(|help| help.replace(is_control, " "));
        let title = level.primary_title(&diagnostic.message).id(diagnostic.code.name());
        let group = title.element(snippet).elements(help.map(|help| Level::HELP.message(help)));
        out.extend([&renderer.render(&[group]), "\n\n"]);
    });
    out
}

pub fn json(files: &[Checked]) -> Value {
    let mut diagnostics = Vec::new();
    each(files, |path, lines, diagnostic| {
        let (start, end) = (diagnostic.range.start(), diagnostic.range.end());
        diagnostics.push(json!({
            "file": path,
            "line": lines.number(start),
            "column": lines.column(start),
            "end_line": lines.number(end),
            "end_column": lines.column(end),
            "severity": match diagnostic.severity {
                Severity::Error => "error",
                Severity::Warning => "warning",
                Severity::Hint => "hint",
            },
            "code": diagnostic.code.name(),
            "message": diagnostic.message,
            "help": diagnostic.help,
        }));
    });
    json!({ "diagnostics": diagnostics })
}

fn each<'a>(files: &'a [Checked], mut visit: impl FnMut(&'a str, &Lines<'a>, &'a Diagnostic)) {
    for file in files.iter().filter(|file| !file.diagnostics.is_empty()) {
        let lines = Lines::new(file.text);
        file.diagnostics.iter().for_each(|diagnostic| visit(&file.path, &lines, diagnostic));
    }
}
