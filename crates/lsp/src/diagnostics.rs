//! Diagnostics as the protocol has them.

use oclave_model::{Diagnostic, Severity};
use tower_lsp_server::ls_types as lsp;

use crate::document::Text;

pub(crate) fn to_protocol(text: &Text, diagnostic: &Diagnostic) -> lsp::Diagnostic {
    let Diagnostic { message, help, .. } = diagnostic;
    lsp::Diagnostic {
        range: text.range(diagnostic.range),
        severity: Some(match diagnostic.severity {
            Severity::Error => lsp::DiagnosticSeverity::ERROR,
            Severity::Warning => lsp::DiagnosticSeverity::WARNING,
            Severity::Hint => lsp::DiagnosticSeverity::HINT,
        }),
        code: Some(lsp::NumberOrString::String(diagnostic.code.name().into())),
        source: Some("oclave".into()),
        message: help.as_ref().map_or_else(|| message.clone(), |help| format!("{message}\n{help}")),
        ..lsp::Diagnostic::default()
    }
}
