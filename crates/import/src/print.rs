//! A specification as a class diagram, with its OCL in a note.

use std::ops::Range;

use crate::specification::{Association, Class, End, Specification, default_role};

pub(crate) struct Printed {
    pub(crate) text: String,
    /// Where each of the specification's clauses stands.
    pub(crate) clauses: Vec<Range<usize>>,
}

pub(crate) fn class_diagram(specification: &Specification) -> Printed {
    let mut text = format!("@startuml {}\n", specification.name);
    if specification.classes.is_empty() && specification.enums.is_empty() {
        // PlantUML rejects an empty diagram.
        text += &format!("package {} {{\n}}\n", specification.name);
    }
    for (name, literals) in &specification.enums {
        text += &block(&format!("enum {name}"), literals);
    }
    text.extend(specification.classes.iter().map(|it| class(it, specification)));
    text.push('\n');
    for class in &specification.classes {
        text.extend(class.parents.iter().map(|parent| format!("{parent} <|-- {}\n", class.name)));
    }
    text.extend(specification.associations.iter().map(association));
    let clauses = constraints(specification, &mut text);
    Printed { text: text + "@enduml\n", clauses }
}

fn block(heading: &str, lines: &[String]) -> String {
    if lines.is_empty() {
        format!("{heading}\n")
    } else {
        format!("{heading} {{\n  {}\n}}\n", lines.join("\n  "))
    }
}

fn class(class: &Class, specification: &Specification) -> String {
    let flag = |is_set: bool, text: &'static str| if is_set { text } else { "" };
    let attributes = class.attributes.iter().map(|it| {
        let is_optional = specification.optional.contains(&it.name)
            && (!it.type_name.contains('(') || it.type_name.starts_with("Tuple"));
        format!(
            "{}{} : {}{}",
            flag(it.is_derived, "/"),
            it.name,
            it.type_name,
            flag(is_optional, " [0..1]")
        )
    });
    // PlantUML takes a line with brackets for a method.
    let attributes =
        attributes.map(|line| if line.contains('(') { format!("{{field}} {line}") } else { line });
    let heading = format!(
        "{}class {}{}",
        flag(class.is_abstract, "abstract "),
        class.name,
        flag(class.is_data_type, " <<dataType>>")
    );
    block(&heading, &attributes.chain(class.operations.iter().cloned()).collect::<Vec<_>>())
}

fn association(association: &Association) -> String {
    let Association { name, arrow, ends, is_class } = association;
    let [left, right] = &ends[..] else {
        let links = |end: &End| format!("{}_{}", default_role(name), end.role);
        return ends
            .iter()
            .map(|end| format!("{} \"1 {}\" -- \"* {}\" {name}\n", end.class, end.role, links(end)))
            .collect();
    };
    let label = |end: &End| {
        format!(
            "\"{} {}{}\"",
            end.multiplicity,
            end.role,
            if end.is_ordered { " {ordered}" } else { "" }
        )
    };
    let [left_key, right_key] = [left, right]
        .map(|end| end.qualifiers.as_ref().map(|it| format!(" [{it}]")).unwrap_or_default());
    let line = format!(
        "{}{left_key} {} {arrow} {}{right_key} {}",
        left.class,
        label(left),
        label(right),
        right.class
    );
    match is_class {
        true => format!("{line}\n({}, {}) .. {name}\n", left.class, right.class),
        false => format!("{line} : {name}\n"),
    }
}

fn constraints(specification: &Specification, text: &mut String) -> Vec<Range<usize>> {
    if specification.clauses.is_empty() {
        return Vec::new();
    }
    *text += "\nnote as OclConstraints\n";
    let (mut ranges, mut open_context) = (Vec::new(), None);
    for clause in &specification.clauses {
        let start = text.len();
        let margin = if clause.is_left_out { "  -- " } else { "  " };
        if clause.is_left_out || open_context != Some(&clause.context) {
            *text += &format!("{margin}context {}\n", clause.context);
        }
        open_context = Some(&clause.context).filter(|_| !clause.is_left_out);
        let body = clause.text.replace('\n', &format!("\n{margin}    "));
        *text += &format!("{margin}  {}: {body}\n", clause.heading);
        ranges.push(start..text.len());
    }
    *text += "end note\n";
    ranges
}
