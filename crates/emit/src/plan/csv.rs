//! One row for each step, for a spreadsheet or a test management tool.

use super::Case;

/// CSV has no comments, so the last column is empty and has the checksum for its heading.
pub(super) const HEADER: &str = "Diagram,Test,Covers,Requirements,Step,Arrange,Do,Expect,";

pub(super) fn rows(cases: &[Case]) -> String {
    let rows = cases.iter().flat_map(|case| {
        case.rows.iter().zip(1..).map(|(row, number): (_, u32)| {
            [
                case.diagram.to_string(),
                case.name.to_string(),
                case.summary.clone(),
                case.requirements.join(" "),
                number.to_string(),
                row.arrange.join("\n"),
                row.act.clone().unwrap_or_default(),
                row.expect.join("\n"),
                String::new(),
            ]
        })
    });
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        writer.write_record(row.map(inert)).expect("rows are equally long, and memory takes them");
    }
    String::from_utf8_lossy(&writer.into_inner().expect("memory takes the rest")).into_owned()
}

/// A spreadsheet runs a cell that starts like a formula.
fn inert(cell: String) -> String {
    if cell.starts_with(['=', '+', '-', '@']) { format!("'{cell}") } else { cell }
}
