//! What follows a change: diagnostics at once, and the rest when typing pauses.

use std::collections::BTreeSet;
use std::mem::take;
use std::path::Path;
use std::time::{Duration, Instant};

use oclave_ide::{Topic, Verdict};
use oclave_model::Diagnostic;
use oclave_project::Project;
use tower_lsp_server::ls_types::PublishDiagnosticsParams;

use super::{State, View};
use crate::analysis::{Notice, surviving};
use crate::background::Job;
use crate::diagnostics::to_protocol;
use crate::document::Document;

/// Typing goes on in the same place, so after a check this slow the next gets a second thread.
const SLOW: Duration = Duration::from_millis(8);

#[derive(Default)]
pub(super) struct Due {
    diagnostics: bool,
    inquiries: bool,
    lenses: bool,
}

impl Due {
    pub(super) const EVERYTHING: Self = Self { diagnostics: true, inquiries: true, lenses: true };
}

impl View<'_> {
    pub(crate) fn diagnostics(self) -> Vec<Diagnostic> {
        let Self { db, document, settings } = self;
        oclave_ide::all_diagnostics(
            db,
            document.file,
            settings.criteria,
            &document.inquiries.verdicts,
        )
    }
}

impl State {
    /// Sends the diagnostics of each open file whose version or diagnostics are new to the editor.
    pub(crate) fn publish(&mut self) {
        if !take(&mut self.due.diagnostics) {
            return;
        }
        let is_edited = |it: &Document| it.published.as_ref().is_none_or(|old| old.0 != it.version);
        let mut documents: Vec<_> = self.documents.values_mut().collect();
        documents.sort_by_key(|document| !is_edited(document));
        for document in documents {
            let view = View::new(document, &self.projects);
            let start = Instant::now();
            let found = surviving(|| match document.was_slow {
                true => oclave_ide::on_two_cores(view.db, document.file, || view.diagnostics()),
                false => view.diagnostics(),
            });
            document.was_slow = start.elapsed() > SLOW;
            let Some(found) = found else { continue };
            if is_edited(document) || document.published.as_ref().is_some_and(|old| old.1 != found)
            {
                let diagnostics = found.iter().map(|it| to_protocol(&document.text, it)).collect();
                let (uri, version) = (document.uri.clone(), document.version);
                let parameters = PublishDiagnosticsParams::new(uri, diagnostics, Some(version));
                let _ = self.outbox.send(Notice::Diagnostics(parameters));
                document.published = Some((version, found));
            }
        }
    }

    /// Gives the solver's new work. It stops when interrupted, and goes on at the next call.
    pub(crate) fn catch_up(&mut self, mut is_interrupted: impl FnMut() -> bool) -> Vec<Job> {
        let mut jobs = Vec::new();
        if self.due.inquiries {
            self.due.inquiries =
                surviving(|| self.inquire(&mut jobs, &mut is_interrupted)) == Some(false);
        }
        if let (true, Some(editor)) = (take(&mut self.due.lenses), &self.capabilities.workspace) {
            if editor.code_lens.as_ref().is_some_and(|it| it.refresh_support == Some(true)) {
                self.send(Notice::RefreshLenses);
            }
            if editor.inlay_hint.as_ref().is_some_and(|it| it.refresh_support == Some(true)) {
                self.send(Notice::RefreshHints);
            }
        }
        jobs
    }

    /// Whether it came to the end.
    fn inquire(&mut self, jobs: &mut Vec<Job>, mut is_interrupted: impl FnMut() -> bool) -> bool {
        for (path, document) in &mut self.documents {
            let Project { db, settings } = &self.projects[&document.root];
            let mut topics = BTreeSet::new();
            for (topic, inquiry) in oclave_ide::inquiries(db, document.file, settings.criteria) {
                topics.insert(topic.clone());
                let job = inquiry.and_then(|it| document.inquiries.renew(path, topic.clone(), it));
                let last = document.inquiries.verdicts.get_mut(&topic).filter(|_| job.is_some());
                self.due.lenses |= last.is_some_and(Verdict::expire);
                jobs.extend(job);
                if is_interrupted() {
                    return false;
                }
            }
            document.inquiries.retain(|topic| topics.contains(topic));
        }
        true
    }

    pub(crate) fn accept(&mut self, path: &Path, topic: Topic, verdict: Verdict) {
        let Some(document) = self.documents.get_mut(path) else { return };
        let known = document.inquiries.verdicts.entry(topic).or_default();
        if *known != verdict {
            *known = verdict;
            (self.due.diagnostics, self.due.lenses) = (true, true);
        }
    }
}
