//! Reads a USE model.

use itertools::Itertools;

use crate::cursor::Cursor;
use crate::specification::{
    Association, Attribute, Class, Clause, End, Specification, default_role,
};
use crate::{Note, ocl};

pub(crate) fn specification(text: &str) -> Result<(Specification, Vec<Note>), Note> {
    let mut reader = Reader {
        cursor: Cursor::new(text),
        specification: Specification::default(),
        notes: Vec::new(),
    };
    reader.model()?;
    ocl::translate_clauses(&mut reader.specification, &mut reader.notes);
    Ok((reader.specification, reader.notes))
}

struct Reader<'a> {
    cursor: Cursor<'a>,
    specification: Specification,
    notes: Vec<Note>,
}

/// A name and its type.
type Declaration = (String, String);

fn declaration(cursor: &mut Cursor) -> Result<Declaration, Note> {
    let name = cursor.name()?;
    cursor.expect(":")?;
    Ok((name, cursor.type_name()?))
}

fn declarations_text(declarations: &[Declaration]) -> String {
    declarations.iter().map(|(name, type_name)| format!("{name} : {type_name}")).join(", ")
}

impl Reader<'_> {
    fn omit(&mut self, message: impl Into<String>) {
        self.notes.push(self.cursor.note(message));
    }

    /// Looks past any annotations, which mean nothing to USE either.
    fn keyword(&mut self) -> &str {
        while self.cursor.eat("@") {
            self.cursor.next();
            self.cursor.skip_brackets();
        }
        self.cursor.peek(0)
    }

    fn model(&mut self) -> Result<(), Note> {
        while self.keyword() == "import" {
            while !self.cursor.is_done() && self.cursor.next() != "from" {}
            self.omit(format!(
                "{} is not read: import it too, and name the result in `'@import`",
                self.cursor.peek(0)
            ));
            self.cursor.next();
        }
        self.cursor.expect("model")?;
        self.specification.name = self.cursor.name()?;
        while !self.keyword().is_empty() {
            let is_abstract = self.cursor.eat("abstract");
            match self.cursor.next() {
                "enum" => self.enumeration()?,
                kind @ ("class" | "dataType" | "associationclass" | "associationClass"
                | "signal") => self.class(kind, is_abstract)?,
                kind @ ("association" | "aggregation" | "composition") => {
                    let name = self.cursor.name()?;
                    self.association(name, kind, false)?;
                }
                "constraints" => {}
                "context" => self.context()?,
                _ => {
                    self.cursor.position -= 1;
                    return Err(self
                        .cursor
                        .unexpected("a class, an association, an enum or constraints"));
                }
            }
        }
        Ok(())
    }

    fn enumeration(&mut self) -> Result<(), Note> {
        let name = self.cursor.name()?;
        self.cursor.expect("{")?;
        self.specification.enums.push((name, self.cursor.list(Cursor::name)?));
        self.cursor.expect("}")?;
        self.cursor.eat(";");
        Ok(())
    }

    fn class(&mut self, kind: &str, is_abstract: bool) -> Result<(), Note> {
        let is_data_type = matches!(kind, "dataType" | "signal");
        let mut class =
            Class { name: self.cursor.name()?, is_abstract, is_data_type, ..Class::default() };
        if self.cursor.eat("<") {
            class.parents = self.cursor.list(Cursor::name)?;
        }
        if self.cursor.peek(0) == "between" {
            self.association(class.name.clone(), kind, true)?;
        }
        loop {
            self.keyword();
            match (self.cursor.peek(0), self.cursor.peek(1)) {
                ("inv" | "existential", _) => self.invariant(&class.name, &[])?,
                (_, ":") => self.attribute(&mut class)?,
                (_, "(") => self.operation(&mut class)?,
                (
                    "attributes" | "operations" | "constraints" | "statemachines" | "aggregation"
                    | "composition" | ";",
                    _,
                ) => {
                    self.cursor.next();
                }
                ("psm", name) => {
                    self.omit(format!(
                        "the state machine `{name}` is left out: draw it as a state diagram"
                    ));
                    self.skip_block();
                }
                _ => break,
            }
        }
        self.specification.classes.push(class);
        self.cursor.expect("end")
    }

    /// Skips from `begin` or `psm` to its `end`. The `if` of a statement ends with `end`, and OCL's with `endif`.
    fn skip_block(&mut self) {
        let (mut depth, mut previous) = (0, "");
        while !self.cursor.is_done() {
            let token = self.cursor.next();
            if std::mem::replace(&mut previous, token) != "." {
                depth += i32::from(matches!(token, "begin" | "psm" | "if" | "do"));
                depth -= i32::from(matches!(token, "end" | "endif"));
            }
            if depth == 0 {
                return;
            }
        }
    }

    fn clause(&mut self, context: String, heading: String) -> Result<(), Note> {
        let line = self.cursor.line();
        let text = self.cursor.expression()?;
        self.specification.clauses.push(Clause {
            context,
            heading,
            text,
            line,
            is_left_out: false,
        });
        Ok(())
    }

    /// `keyword [name] :`
    fn heading(&mut self) -> Result<String, Note> {
        let keyword = self.cursor.next();
        let heading = if self.cursor.is_word(0) {
            format!("{keyword} {}", self.cursor.next())
        } else {
            keyword.into()
        };
        self.cursor.expect(":").map(|()| heading)
    }

    fn attribute(&mut self, class: &mut Class) -> Result<(), Note> {
        let (name, type_name) = declaration(&mut self.cursor)?;
        let mut is_derived = false;
        while let (word @ ("init" | "derive" | "derived"), "=" | ":") =
            (self.cursor.peek(0), self.cursor.peek(1))
        {
            self.cursor.position += 2;
            is_derived |= word != "init";
            let heading = if word == "init" { "init" } else { "derive" };
            self.clause(format!("{}::{name} : {type_name}", class.name), heading.into())?;
        }
        class.attributes.push(Attribute { name, type_name, is_derived });
        Ok(())
    }

    /// The operation's name and parameters, and its signature as text.
    fn signature(&mut self) -> Result<(String, Vec<Declaration>, String), Note> {
        let name = self.cursor.name()?;
        let parameters = self.cursor.bracketed(declaration)?;
        // A constructor may list what it passes to its parent's.
        self.cursor.skip_brackets();
        let result = if self.cursor.eat(":") {
            format!(" : {}", self.cursor.type_name()?)
        } else {
            String::new()
        };
        let text = format!("{name}({}){result}", declarations_text(&parameters));
        Ok((name, parameters, text))
    }

    fn operation(&mut self, class: &mut Class) -> Result<(), Note> {
        let (name, parameters, signature) = self.signature()?;
        if class.is_data_type && name == class.name {
            return self.constructor(class, parameters);
        }
        let context = format!("{}::{signature}", class.name);
        let has_body = self.cursor.eat("=") && self.cursor.peek(0) != "begin";
        if has_body {
            self.clause(context.clone(), "body".into())?;
        } else if self.cursor.peek(0) == "begin" {
            self.omit(format!(
                "the statements of `{}::{name}` are left out: give it a `post:` or draw it",
                class.name
            ));
            self.skip_block();
        }
        let is_query = has_body || class.is_data_type;
        class.operations.push(if is_query { signature + " {query}" } else { signature });
        self.conditions(&context)
    }

    /// Its parameters are the data type's attributes, and so its conditions are invariants.
    fn constructor(&mut self, class: &mut Class, parameters: Vec<Declaration>) -> Result<(), Note> {
        self.specification
            .constructors
            .insert(class.name.clone(), parameters.iter().map(|it| it.0.clone()).collect());
        for (name, type_name) in parameters {
            if class.attributes.iter().all(|attribute| attribute.name != name) {
                class.attributes.push(Attribute { name, type_name, is_derived: false });
            }
        }
        while matches!(self.keyword(), "pre" | "post") {
            let heading = self.heading()?;
            let name = heading.split_once(' ').map(|(_, name)| format!("inv {name}"));
            self.clause(class.name.clone(), name.unwrap_or("inv".into()))?;
        }
        Ok(())
    }

    fn conditions(&mut self, context: &str) -> Result<(), Note> {
        while matches!(self.keyword(), "pre" | "post") && self.cursor.peek(1) != "(" {
            let heading = self.heading()?;
            self.clause(context.into(), heading)?;
        }
        Ok(())
    }

    fn context(&mut self) -> Result<(), Note> {
        let mut variables = self.cursor.list(Cursor::name)?;
        if self.cursor.eat("::") {
            let (_, _, signature) = self.signature()?;
            return self.conditions(&format!("{}::{signature}", variables[0]));
        }
        let class = if self.cursor.eat(":") { self.cursor.name()? } else { variables.remove(0) };
        while matches!(self.keyword(), "inv" | "existential") {
            self.invariant(&class, &variables)?;
        }
        Ok(())
    }

    /// The first variable is `self`, and any others range over the class.
    fn invariant(&mut self, class: &str, variables: &[String]) -> Result<(), Note> {
        let is_existential = self.cursor.eat("existential");
        let heading = self.heading()?;
        let context =
            variables.first().map_or(class.into(), |variable| format!("{variable} : {class}"));
        self.clause(context, heading)?;
        let Some(clause) = self.specification.clauses.last_mut() else { return Ok(()) };
        if is_existential {
            clause.is_left_out = true;
            let message = format!(
                "the existential `{}` is left as a comment: an invariant holds for every object",
                clause.heading
            );
            self.notes.push(Note { script: None, line: clause.line, message });
        } else if let [_, others @ ..] = variables
            && !others.is_empty()
        {
            clause.text =
                format!("{class}.allInstances()->forAll({} |\n{})", others.join(", "), clause.text);
        }
        Ok(())
    }

    fn association(&mut self, name: String, kind: &str, is_class: bool) -> Result<(), Note> {
        self.cursor.expect("between")?;
        let mut ends = Vec::new();
        while !self.keyword().is_empty() && self.cursor.peek(1) == "[" {
            ends.push(self.end()?);
        }
        if ends.len() < 2 {
            return Err(self.cursor.unexpected("another end, such as `Class[*]`"));
        }
        if ends.len() > 2 {
            self.omit(format!(
                "`{name}` has {} ends, so it becomes a class, and its multiplicities are left out",
                ends.len()
            ));
            self.define_roles_across(&name, &ends);
        }
        if !is_class {
            self.cursor.expect("end")?;
            self.specification
                .classes
                .extend((ends.len() > 2).then(|| Class { name: name.clone(), ..Class::default() }));
        }
        let arrow = match kind {
            "composition" => "*--",
            "aggregation" => "o--",
            _ => "--",
        };
        self.specification.associations.push(Association {
            name,
            arrow,
            is_class: is_class || ends.len() > 2,
            ends,
        });
        Ok(())
    }

    /// USE lets each end of an n-ary association reach the others directly.
    fn define_roles_across(&mut self, link: &str, ends: &[End]) {
        let pairs = ends.iter().cartesian_product(ends).filter(|(near, far)| near.role != far.role);
        for (near, far) in pairs.unique_by(|(near, far)| (&near.class, &far.role)) {
            let End { role, class, .. } = far;
            let links = format!("{link}.allInstances()->select(link | link.{} = self)", near.role);
            self.specification.clauses.push(Clause {
                context: near.class.clone(),
                heading: "def".into(),
                text: format!("{role} : Set({class}) = {links}.{role}->asSet()"),
                line: self.cursor.line(),
                is_left_out: false,
            });
        }
    }

    fn end(&mut self) -> Result<End, Note> {
        let (line, class) = (self.cursor.line(), self.cursor.name()?);
        let multiplicity = self.multiplicity()?;
        let role = if self.cursor.eat("role") { self.cursor.name()? } else { default_role(&class) };
        let mut end = End { class, role, multiplicity, is_ordered: false, line, qualifiers: None };
        loop {
            let word = self.cursor.peek(0);
            if !matches!(
                word,
                "ordered"
                    | "union"
                    | "subsets"
                    | "redefines"
                    | "qualifier"
                    | "derived"
                    | "derive"
                    | ";"
            ) {
                return Ok(end);
            }
            if !matches!(word, "ordered" | "qualifier" | ";") {
                self.omit(format!(
                    "`{word}` on the role `{}` is left out, so the role is a plain one",
                    end.role
                ));
            }
            match self.cursor.next() {
                "ordered" => end.is_ordered = true,
                "subsets" | "redefines" => drop(self.cursor.name()?),
                "qualifier" => {
                    end.qualifiers = Some(declarations_text(&self.cursor.bracketed(declaration)?))
                }
                "derived" | "derive" => {
                    self.cursor.skip_brackets();
                    self.cursor.expect("=")?;
                    self.cursor.expression()?;
                }
                _ => {}
            }
        }
    }

    fn multiplicity(&mut self) -> Result<String, Note> {
        self.cursor.expect("[")?;
        let ranges = self.cursor.list(|cursor| {
            let lower = cursor.next();
            Ok((lower, if cursor.eat("..") { cursor.next() } else { lower }))
        })?;
        let (lower, upper) = (ranges[0].0, ranges[ranges.len() - 1].1);
        let hull = if lower == upper { lower.into() } else { format!("{lower}..{upper}") };
        if ranges.len() > 1 {
            self.omit(format!("a multiplicity with gaps becomes `{hull}`"));
        }
        self.cursor.expect("]").map(|()| hull)
    }
}
