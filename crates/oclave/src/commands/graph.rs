use oclave_emit::drawing;
use oclave_ide::{Inquiry, behaviours, cause_effect_drawing, vag_drawing};
use oclave_solve::Solver;

use crate::outcome::{Failure, Outcome};
use crate::output;
use crate::selection::{Behaviours, Selected};

/// Draw a behaviour's graph, coloured by coverage
#[derive(clap::Args)]
pub(crate) struct Graph {
    #[command(flatten)]
    behaviours: Behaviours,
    #[arg(long, default_value = "vag")]
    kind: Kind,
    #[arg(long, default_value = "svg")]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    /// The Variable Assignment Graph
    Vag,
    /// The causes and effects of each guard, with its decision table
    CauseEffect,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Svg,
    Dot,
    Json,
}

impl Graph {
    pub(crate) fn run(self) -> Outcome {
        let Selected { project, file, selection } = self.behaviours.open(None)?;
        let db = &project.db;
        let diagrams = behaviours(db, file, selection.diagram.as_deref())?;
        let diagram = diagrams[0];
        if diagrams.len() > 1 {
            output::say(format!("note: this is `{}`; `--diagram` picks another", diagram.name(db)));
        }
        let verdict = Inquiry::about(db, diagram, selection.criteria)
            .map(|it| it.obstacles(&Solver::with_workers()));
        let drawing = match self.kind {
            Kind::Vag => vag_drawing(db, diagram, verdict.as_ref()),
            Kind::CauseEffect => cause_effect_drawing(db, diagram, verdict.as_ref()),
        };
        let drawing =
            drawing.ok_or_else(|| Failure::Call("this diagram has no such graph".into()))?;
        match self.format {
            Format::Svg => output::print(&drawing::svg(&drawing).map_err(Failure::Call)?),
            Format::Dot => output::print(&drawing::dot(&drawing)),
            Format::Json => output::print_json(&serde_json::json!(drawing)),
        }
    }
}
