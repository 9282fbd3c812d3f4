use oclave_coverage::{Criteria, Status};
use oclave_generate::{Report, Standing};
use oclave_ide::{Inquiry, Topic, behaviours, marks, picture, share, standing_in_words, summary};
use oclave_solve::Solver;

use crate::outcome::{Failure, Outcome};
use crate::output;
use crate::selection::{Behaviours, Selected};

/// Run the suite on the model, and print the status of each obligation
#[derive(clap::Args)]
pub(crate) struct Coverage {
    #[command(flatten)]
    behaviours: Behaviours,
    /// What the tests must cover, such as amp,boundary
    #[arg(long, value_name = "A,B")]
    criteria: Option<Criteria>,
    /// Fail if less than this share of the obligations is covered
    #[arg(long, value_name = "PERCENT", value_parser = percentage)]
    fail_under: Option<f64>,
    #[arg(long, default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    /// The diagrams themselves, coloured
    Plantuml,
}

fn percentage(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|number| (0.0..=100.0).contains(number))
        .ok_or("give a number from 0 to 100")
}

impl Coverage {
    pub(crate) fn run(self) -> Outcome {
        let selected = self.behaviours.open(self.criteria)?;
        let solver = Solver::with_workers();
        let report = selected.task()?.report(Some(&solver));
        selected.warn_of_stale_tests();
        match self.format {
            Format::Text => output::print(&text(&report))?,
            Format::Json => output::print_json(&oclave_emit::json(&report))?,
            Format::Plantuml => output::print(&pictures(&selected, &solver)?)?,
        }
        let (covered, due) = share(statuses(&report.obligations));
        match self.fail_under {
            Some(least) if 100.0 * (covered as f64) < least * due as f64 => {
                Err(Failure::Model(format!(
                    "{covered} of {due} obligations is less than {least}%; `oclave generate` adds tests"
                )))
            }
            _ => Ok(()),
        }
    }
}

fn pictures(Selected { project, file, selection }: &Selected, solver: &Solver) -> Outcome<String> {
    let (db, criteria) = (&project.db, selection.criteria);
    let draw = |diagram: oclave_model::Diagram| {
        let topic = Topic::Diagram(diagram.name(db).clone());
        let verdict = Inquiry::about(db, diagram, criteria).map(|it| (topic, it.obstacles(solver)));
        picture(db, diagram, &marks(db, diagram, criteria, &verdict.into_iter().collect())).text()
    };
    let diagrams = behaviours(db, *file, selection.diagram.as_deref())?;
    Ok(diagrams.into_iter().map(draw).collect::<Vec<_>>().join("\n"))
}

fn statuses(standings: &[Standing]) -> impl Iterator<Item = &Status> + Clone {
    standings.iter().map(|standing| &standing.status)
}

fn text(report: &Report) -> String {
    let mut out = String::new();
    for diagram in report.obligations.chunk_by(|one, other| one.diagram == other.diagram) {
        out += &format!("{}\n", diagram[0].diagram);
        for group in
            diagram.chunk_by(|one, other| one.obligation.criterion == other.obligation.criterion)
        {
            let criterion = group[0].obligation.criterion.name();
            out += &format!("  {criterion}: {}\n", summary(statuses(group), "obligation"));
            let open = group.iter().filter(|standing| standing.status != Status::Covered);
            out.extend(open.map(|standing| format!("    {}\n", standing_in_words(standing))));
        }
    }
    out + &summary(statuses(&report.obligations), "obligation") + "\n"
}
