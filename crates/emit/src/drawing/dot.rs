//! Graphviz's language.

use super::{Drawing, NodeKind, Paint, wrapped};

pub fn dot(drawing: &Drawing) -> String {
    let mut out = format!("digraph \"{}\" {{\n", escaped(&drawing.diagram));
    out += "  node [fontname=\"monospace\", fontsize=11];\n  edge [fontname=\"monospace\", fontsize=11];\n";
    for node in &drawing.nodes {
        let (paint, lines) = (Paint::of(node.coverage), node.lines());
        let shape = match node.kind {
            _ if lines.is_empty() => "point",
            NodeKind::Message | NodeKind::Cause | NodeKind::Effect | NodeKind::Table => "box",
            NodeKind::Decision => "hexagon",
            _ => "ellipse",
        };
        let label: String = lines.iter().map(|line| escaped(line) + "\\l").collect();
        let (id, fill, stroke) = (node.id, paint.fill, stroke(paint, "filled"));
        out += &format!(
            "  {id} [shape={shape}, label=\"{label}\", fillcolor=\"#{fill:06x}\", {stroke}];\n"
        );
    }
    for edge in &drawing.edges {
        let label = escaped(&wrapped(&edge.guard).join("\n"));
        let stroke = stroke(Paint::of(edge.coverage), "bold");
        out += &format!("  {} -> {} [label=\"{label}\", {stroke}];\n", edge.from, edge.to);
    }
    out + "}\n"
}

fn stroke(paint: Paint, style: &str) -> String {
    let dashes = if paint.is_dashed { ",dashed" } else { "" };
    format!("color=\"#{:06x}\", style=\"{style}{dashes}\"", paint.line)
}

fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;").replace('\n', "\\n")
}
