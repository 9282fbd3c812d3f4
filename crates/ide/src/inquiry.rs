//! Questions for the solver. An inquiry is made from the database and then owns all that it needs, and a
//! verdict holds no positions, so it can be shown on a later text.

use std::collections::BTreeMap;
use std::sync::Arc;

use oclave_generate::Inconsistency;
use oclave_model::ir::Model;
use oclave_model::{Db, Diagnostic, SourceFile};
use oclave_solve::Solver;

use crate::inconsistency;

/// A part of a file that the solver judges by itself.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    Classes,
}

/// Equal inquiries get equal verdicts.
#[derive(Clone, PartialEq, Eq)]
pub enum Inquiry {
    Consistency(Arc<Model>),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Verdict {
    inconsistencies: Vec<Inconsistency>,
}

pub type Verdicts = BTreeMap<Subject, Verdict>;

/// Each subject of the file, with no inquiry while it has errors.
pub fn inquiries(
    db: &dyn Db,
    file: SourceFile,
) -> impl Iterator<Item = (Subject, Option<Inquiry>)> {
    let classes = oclave_model::is_typed(db, file).then(|| {
        let model = (!oclave_model::has_errors(db, file)).then(|| oclave_model::model(db, file));
        (Subject::Classes, model.map(Inquiry::Consistency))
    });
    classes.into_iter()
}

impl Inquiry {
    pub fn run(&self, solver: &Solver) -> Verdict {
        match self {
            Inquiry::Consistency(model) => {
                Verdict { inconsistencies: oclave_generate::inconsistencies(model, solver) }
            }
        }
    }
}

pub(crate) fn solver_diagnostics(
    db: &dyn Db,
    file: SourceFile,
    verdicts: &Verdicts,
) -> Vec<Diagnostic> {
    let inconsistencies = verdicts.values().flat_map(|verdict| &verdict.inconsistencies);
    inconsistencies.filter_map(|found| inconsistency::diagnostic(db, file, found)).collect()
}
