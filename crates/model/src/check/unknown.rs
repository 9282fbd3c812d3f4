//! Says why a name means nothing, and what was probably meant.

use oclave_syntax::diagram::Text;
use oclave_syntax::ocl::{Feature, Identifier};

use super::expression::Origin;
use super::operators::OPAQUE_HELP;
use super::types::{collection, kind_of};
use super::{Checker, iterations, library};
use crate::ir::{Class, ClassKind, CollectionKind, Expr, Type};
use crate::schema::type_of;
use crate::{Missing, Name, Sought};

/// A suggestion may read every class, and one lost `}` can make many names unknown.
const SUGGESTION_LIMIT: usize = 8;

impl<'a> Checker<'a> {
    pub(super) fn unknown(
        &mut self,
        name: &Identifier,
        message: String,
        known: impl IntoIterator<Item = Name>,
        help: &str,
    ) -> Expr {
        let written = Text { text: name.text.clone(), range: name.range };
        let known = known.into_iter().filter(|known| *known != name.text);
        self.sink.report(crate::names::unknown(&written, message, known, help));
        Expr::ERROR
    }

    /// Says what the name that was just reported as unknown should have been.
    pub(super) fn sought(&mut self, missing: Missing) -> Expr {
        let reported = self.sink.diagnostics.pop();
        self.sink.diagnostics.extend(reported.map(|found| found.lacking(missing)));
        Expr::ERROR
    }

    fn argument_types(&mut self, feature: &Feature) -> Option<Vec<Type>> {
        feature.arguments.as_ref().map(|trees| self.skimmed_types(trees))
    }

    fn class_names(&self) -> Vec<Name> {
        if self.sink.diagnostics.len() < SUGGESTION_LIMIT {
            self.classes.class_names()
        } else {
            Vec::new()
        }
    }

    pub(super) fn enums_with(&self, literal: &Name) -> Vec<&'a Class> {
        let classes = self
            .classes
            .class_names()
            .into_iter()
            .filter_map(|name| self.classes.class_named(&name));
        classes.filter(|class| class.literals.contains(literal)).collect()
    }

    pub(super) fn unknown_class(&mut self, name: &Identifier) -> Expr {
        let standard = ["Integer", "Real", "String", "Boolean"].map(Name::new_static);
        let known = self.class_names().into_iter().chain(standard);
        let help = "Declare it in a class diagram, or `'@import` the file that does.";
        self.unknown(name, format!("there is no class `{}`", name.text), known, help);
        self.sought(Missing::new(&name.text, Sought::Class))
    }

    pub(super) fn unknown_static(&mut self, class: &Class, name: &Identifier) -> Expr {
        self.report_static(class, name);
        self.sought(Missing::new(&name.text, Sought::Static(class.id)))
    }

    fn report_static(&mut self, class: &Class, name: &Identifier) -> Expr {
        if class.kind == ClassKind::Enum {
            let message = format!("`{}` has no literal `{}`", class.name, name.text);
            return self.unknown(
                name,
                message,
                class.literals.iter().cloned(),
                "Add it to the enum.",
            );
        }
        let message = format!("`{}` has no static member `{}`", class.name, name.text);
        let known = self.member_names(&type_of(class)).into_iter().chain(["allInstances".into()]);
        self.unknown(name, message, known, "Declare it `{static}`, or reach it through an object.")
    }

    fn member_names(&self, ty: &Type) -> Vec<Name> {
        match ty {
            Type::Object(class) => {
                let owners = self
                    .classes
                    .class(*class)
                    .lineage
                    .iter()
                    .map(|&owner| self.classes.class(owner));
                let names = |owner: &'a Class| {
                    owner
                        .properties
                        .iter()
                        .map(|it| &it.name)
                        .chain(owner.operations.iter().map(|it| &it.name))
                };
                owners.flat_map(names).cloned().collect()
            }
            Type::Tuple(parts) => parts.iter().map(|(name, _)| name.clone()).collect(),
            _ => Vec::new(),
        }
    }

    pub(super) fn unknown_member(&mut self, ty: &Type, feature: &Feature) -> Expr {
        self.unknown_feature(ty, feature, Sought::Member(ty.clone()))
    }

    pub(super) fn unknown_feature(&mut self, ty: &Type, feature: &Feature, sought: Sought) -> Expr {
        let arguments = self.argument_types(feature);
        let name = &feature.name;
        let is_call = feature.arguments.is_some() || kind_of(ty).is_some();
        let message = format!(
            "{} has no {} `{}`",
            self.show(ty),
            if is_call { "operation" } else { "property" },
            name.text
        );
        let is_of =
            |kind, element| library::signature(&collection(kind, element), &name.text).is_some();
        let help = match (ty, name.text.as_str()) {
            (_, "oclIsInState" | "oclInState" | "oclType") => {
                "oclave does not support this part of OCL."
            }
            (Type::Opaque(_), _) => return self.mismatch(name.range, message, OPAQUE_HELP),
            (Type::Collection(kind, _), _) if is_of(*kind, Type::Integer) => {
                return self.mismatch(
                    name.range,
                    message,
                    "It needs numbers: `->collect(…)` them first.",
                );
            }
            (Type::Collection(..), _) if is_of(CollectionKind::Sequence, Type::Integer) => {
                return self.mismatch(
                    name.range,
                    message,
                    "It needs an order: use `->sortedBy(…)` or `->asSequence()` first.",
                );
            }
            (Type::Collection(_, element), _) if self.has_property(element, &name.text) => {
                "Reach a property with `.`, not `->`."
            }
            (Type::Collection(..), _) => "Use one of OCL's collection operations.",
            _ if self.has_property(ty, &name.text) => "It is a property: leave out the brackets.",
            _ if is_of(CollectionKind::Sequence, Type::Integer)
                || iterations::is_iterator(&name.text) =>
            {
                "Call a collection operation with `->`, not `.`."
            }
            (Type::Object(_), _) => "Declare it in the class.",
            _ => "Use one of OCL's operations for this type.",
        };
        let standard =
            library::NAMES.split(' ').filter(|name| library::signature(ty, name).is_some());
        let special = if kind_of(ty).is_some() {
            iterations::NAMES
        } else {
            "oclIsKindOf oclIsTypeOf oclAsType"
        };
        let known = self
            .member_names(ty)
            .into_iter()
            .chain(standard.chain(special.split(' ')).map(Name::new));
        self.unknown(name, message, known, help);
        self.sought(Missing { arguments, ..Missing::new(&name.text, sought) })
    }

    pub(super) fn unknown_lone_name(&mut self, feature: &Feature, hint: Option<&Type>) -> Expr {
        let arguments = self.argument_types(feature);
        let name = &feature.name;
        let mut known: Vec<Name> =
            self.implicit_sources().flat_map(|(_, ty)| self.member_names(ty)).collect();
        let is_member = known.contains(&name.text);
        known.extend(["self", "true", "false", "null"].map(Name::new_static));
        let given = self.environment.variables.iter().map(|it| (&it.name, &it.value.ty));
        let locals = self.locals.iter().filter(|it| matches!(it.origin, Origin::Declared(_)));
        let variables = given.chain(locals.map(|it| (&it.name, &it.ty)));
        let variables: Vec<_> = variables.map(|(name, ty)| (name.clone(), ty.clone())).collect();
        known.extend(variables.iter().map(|(name, _)| name.clone()));
        if let Some(Type::Enum(class)) = hint {
            known.extend(self.classes.class(*class).literals.iter().cloned());
        }
        if name.text.starts_with(char::is_uppercase) {
            known.extend(self.class_names());
        }
        let may_search = self.sink.diagnostics.len() < SUGGESTION_LIMIT;
        let owner = may_search.then(|| self.enums_with(&name.text).pop()).flatten();
        let help = match (name.text.as_str(), owner) {
            // The other side's fault is reported, and it would have told the enum.
            (_, Some(_)) if hint == Some(&Type::Error) => return Expr::ERROR,
            (literal, Some(class)) => &format!("Name its enum: `{}::{literal}`.", class.name),
            ("result", _) => {
                "Only the postcondition of an operation with a result type has a `result`."
            }
            ("self", _) => {
                "There is no object here: name one, or start from `Class.allInstances()`."
            }
            _ if is_member && feature.arguments.is_none() => {
                "It is an operation: call it with brackets."
            }
            _ if is_member => "It is a property: leave out the brackets.",
            (class, _) if self.classes.class_named(class).is_some() => {
                known.clear();
                &format!("A class is not a value; its objects are `{class}.allInstances()`.")
            }
            _ => "Declare it, or reach it through the object that has it.",
        };
        let what = if feature.arguments.is_some() { "operation" } else { "variable or property" };
        self.unknown(name, format!("there is no {what} `{}` here", name.text), known, help);
        let sources = self.implicit_sources().map(|(_, ty)| ty.clone()).collect();
        let sought = Sought::Value { variables, sources };
        self.sought(Missing { name: name.text.clone(), sought, arguments, hint: hint.cloned() })
    }
}
