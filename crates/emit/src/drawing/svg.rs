//! SVG. `layout-rs` places the boxes and routes the arrows; its own writer cannot align text or dash a box.

use layout::core::base::Orientation;
use layout::core::format::{ClipHandle, RenderBackend};
use layout::core::geometry::Point;
use layout::core::style::StyleAttr;
use layout::std_shapes::shapes::{Arrow, Element, ShapeKind};
use layout::topo::layout::VisualGraph;
use minijinja::HtmlEscape;

use super::{Coverage, Drawing, NodeKind, Paint, wrapped};

/// The layout takes more than quadratic time.
const MOST_NODES_AND_EDGES: usize = 1000;
const FONT_SIZE: f64 = 13.0;
const LETTER_WIDTH: f64 = FONT_SIZE * 0.61;
const LINE_HEIGHT: f64 = FONT_SIZE * 1.35;
const PADDING: f64 = 9.0;

/// Refuses a graph that is too large to lay out.
pub fn svg(drawing: &Drawing) -> Result<String, String> {
    let size = drawing.nodes.len() + drawing.edges.len();
    if size > MOST_NODES_AND_EDGES {
        return Err(format!(
            "the graph of `{}` has {size} nodes and edges, and SVG takes up to {MOST_NODES_AND_EDGES}; \
             give `oclave graph --format dot` to Graphviz",
            drawing.diagram
        ));
    }
    let mut canvas = Canvas::default();
    layout_of(drawing).do_it(false, false, false, &mut canvas);
    let (width, height) = (canvas.width + 2.0 * PADDING, canvas.height + 2.0 * PADDING);
    Ok(format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0}" height="{height:.0}" viewBox="0 0 {width:.0} {height:.0}" font-family="monospace" font-size="{FONT_SIZE}">
<title>{title}</title>
<marker id="arrowhead" viewBox="0 0 10 8" markerWidth="7" markerHeight="6" refX="10" refY="4" orient="auto-start-reverse"><path d="M0 0 10 4 0 8z" fill="context-stroke"/></marker>
<rect width="100%" height="100%" fill="white"/>
{shapes}{texts}</svg>
"#,
        title = HtmlEscape(&wrapped(&drawing.diagram).join(" ")),
        shapes = canvas.shapes,
        texts = canvas.texts,
    ))
}

fn layout_of(drawing: &Drawing) -> VisualGraph {
    let mut graph = VisualGraph::new(Orientation::TopToBottom);
    let mut handles = Vec::new();
    for node in &drawing.nodes {
        let text = node.lines().join("\n");
        let size = extent(&text).add(Point::splat(2.0 * PADDING));
        let paint = Paint::of(node.coverage);
        let corner = if node.kind == NodeKind::Message { 2.0 } else { 2.0 * PADDING };
        let attributes =
            format!(r##"rx="{corner}" fill="#{:06x}" {}"##, paint.fill, stroke(node.coverage));
        let (shape, look) = (ShapeKind::Box(text), StyleAttr::simple());
        let element = Element::create_with_properties(
            shape,
            look,
            Orientation::LeftToRight,
            size,
            attributes,
        );
        handles.push(graph.add_node(element));
    }
    for edge in &drawing.edges {
        let guard = wrapped(&edge.guard).join("\n");
        let mut arrow = Arrow::simple_with_properties(&guard, stroke(edge.coverage));
        // The layout leaves this much room for each letter.
        arrow.look.font_size = LETTER_WIDTH.ceil() as usize;
        graph.add_edge(arrow, handles[edge.from], handles[edge.to]);
    }
    graph
}

fn stroke(coverage: Option<Coverage>) -> String {
    let paint = Paint::of(coverage);
    let dashes = if paint.is_dashed { r#" stroke-dasharray="6 3""# } else { "" };
    format!(r##"stroke="#{:06x}" stroke-width="1.5"{dashes}"##, paint.line)
}

fn extent(text: &str) -> Point {
    let width =
        |line: &str| line.chars().map(|it| if it < '\u{2e80}' { 1 } else { 2 }).sum::<u32>();
    let columns = text.lines().map(width).max().unwrap_or(0);
    Point::new(f64::from(columns) * LETTER_WIDTH, text.lines().count() as f64 * LINE_HEIGHT)
}

#[derive(Default)]
struct Canvas {
    shapes: String,
    /// Drawn last, so that no arrow crosses them out.
    texts: String,
    width: f64,
    height: f64,
}

impl Canvas {
    fn include(&mut self, point: Point) {
        (self.width, self.height) = (self.width.max(point.x), self.height.max(point.y));
    }
}

impl RenderBackend for Canvas {
    fn draw_rect(
        &mut self,
        at: Point,
        size: Point,
        _: &StyleAttr,
        attributes: Option<String>,
        _: Option<ClipHandle>,
    ) {
        self.include(at.add(size));
        let (Point { x, y }, Point { x: width, y: height }) = (at, size);
        let attributes = attributes.unwrap_or_default();
        self.shapes += &format!(
            "<rect x=\"{x:.1}\" y=\"{y:.1}\" width=\"{width:.1}\" height=\"{height:.1}\" {attributes}/>\n"
        );
    }

    fn draw_text(&mut self, centre: Point, text: &str, _: &StyleAttr) {
        let half = extent(text).scale(0.5);
        self.include(centre.add(half));
        let Point { x, mut y } = centre.sub(half);
        for line in text.lines() {
            self.texts += &format!(
                "<text x=\"{x:.1}\" y=\"{:.1}\">{}</text>\n",
                y + FONT_SIZE,
                HtmlEscape(line)
            );
            y += LINE_HEIGHT;
        }
    }

    /// `path` is a start and its control point, then pairs of a control point and an end.
    fn draw_arrow(
        &mut self,
        path: &[(Point, Point)],
        _: bool,
        heads: (bool, bool),
        _: &StyleAttr,
        attributes: Option<String>,
        _: &str,
    ) {
        self.shapes += "<path d=\"";
        for (index, &(one, other)) in path.iter().enumerate() {
            self.include(one);
            self.include(other);
            let (first, second) = [("M", "C"), ("", "")].get(index).copied().unwrap_or(("S", ""));
            self.shapes +=
                &format!("{first}{:.1} {:.1} {second}{:.1} {:.1} ", one.x, one.y, other.x, other.y);
        }
        let end = if heads.0 { "start" } else { "end" };
        let attributes = attributes.unwrap_or_default();
        self.shapes +=
            &format!("\" fill=\"none\" marker-{end}=\"url(#arrowhead)\" {attributes}/>\n");
    }

    // Only circles, records and the debugging view use the rest, and `layout_of` makes none.
    fn draw_line(&mut self, _: Point, _: Point, _: &StyleAttr, _: Option<String>) {}

    fn draw_circle(&mut self, _: Point, _: Point, _: &StyleAttr, _: Option<String>) {}

    fn create_clip(&mut self, _: Point, _: Point, _: usize) -> ClipHandle {
        0
    }
}
