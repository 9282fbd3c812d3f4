//! What a name means: a variable, a property, a static member or an enum literal.

use oclave_syntax::ocl::{Expression, Feature, Identifier, Path, Source};

use super::expression::Origin;
use super::types::{collection, kind_of};
use super::{Checker, library};
use crate::ir::{
    Builtin, Class, ClassId, ClassKind, CollectionKind, Expr, ExprKind, Literal, Part, Property,
    Type,
};
use crate::schema::type_of;
use crate::{Symbol, TextRange};

impl<'a> Checker<'a> {
    pub(super) fn feature(&mut self, feature: &Feature, hint: Option<&Type>) -> Expr {
        let checked = match &feature.source {
            Source::Implicit => self.lone_name(feature, hint),
            Source::Path(qualifiers) => match Path::from_segments(qualifiers) {
                Some(path) => self.static_feature(&path, feature),
                None => Expr::ERROR,
            },
            Source::Dot(tree) => match self.as_class_path(tree, feature) {
                Some(path) => self.static_feature(&path, feature),
                None => {
                    let source = self.infer(tree, None);
                    self.navigate(source, feature)
                }
            },
            Source::Arrow(tree) => {
                let source = self.arrow_source(tree);
                self.collection_feature(source, feature)
            }
        };
        if feature.at_pre {
            self.require_earlier_state(checked, feature.name.range)
        } else {
            checked
        }
    }

    fn require_earlier_state(&mut self, checked: Expr, range: TextRange) -> Expr {
        let mut read = &checked;
        while let ExprKind::Iterate { body, .. } = &read.kind {
            read = body;
        }
        match read.kind {
            ExprKind::Error => checked,
            _ if !self.environment.allows_pre => self.outside_postcondition("@pre", range),
            ExprKind::Property { at_pre: true, .. }
            | ExprKind::Query { at_pre: true, .. }
            | ExprKind::AllInstances { at_pre: true, .. } => checked,
            _ => self.mismatch(
                range,
                "only a property or a query has an earlier value",
                "Put `@pre` after a property.",
            ),
        }
    }

    pub(super) fn outside_postcondition(&mut self, word: &str, range: TextRange) -> Expr {
        let message = format!("`{word}` means something only in a postcondition");
        self.mismatch(range, message, "Remove it, or make this a `post:` clause.")
    }

    /// The class that `Class.member` starts with. A value hides a class of its name.
    fn as_class_path(&self, tree: &Expression, member: &Feature) -> Option<Path> {
        if member.name.text == "allInstances" {
            return tree.as_path();
        }
        let name = tree.as_name().filter(|name| !self.is_value_name(&name.text))?;
        self.classes.class_named(&name.text).map(|_| name.clone().into())
    }

    /// The values whose features need no source, innermost first.
    pub(super) fn implicit_sources(&self) -> impl Iterator<Item = (Option<usize>, &Type)> {
        let iterators = self
            .locals
            .iter()
            .enumerate()
            .rev()
            .filter(|(_, local)| local.origin == Origin::Implicit);
        let this = self.environment.this.iter().map(|this| (None, &this.ty));
        iterators.map(|(slot, local)| (Some(slot), &local.ty)).chain(this)
    }

    fn declared_local(&self, name: &str) -> Option<(usize, TextRange)> {
        self.locals.iter().enumerate().rev().find_map(|(slot, local)| match local.origin {
            Origin::Declared(range) if local.name == name => Some((slot, range)),
            _ => None,
        })
    }

    pub(super) fn is_value_name(&self, name: &str) -> bool {
        name == "self"
            || self.declared_local(name).is_some()
            || self.environment.variables.iter().any(|variable| variable.name == name)
            || self.implicit_sources().any(|(_, ty)| self.has_property(ty, name))
    }

    pub(super) fn has_property(&self, ty: &Type, name: &str) -> bool {
        match ty {
            Type::Object(class) => self.property_named(*class, name).is_some(),
            Type::Tuple(parts) => parts.iter().any(|(part, _)| part == name),
            _ => false,
        }
    }

    fn has_feature(&self, ty: &Type, feature: &Feature) -> bool {
        let name = &feature.name.text;
        match (&feature.arguments, ty) {
            (_, Type::Error) => true,
            (None, _) => self.has_property(ty, name),
            (_, Type::Object(class)) if !self.classes.operations_named(*class, name).is_empty() => {
                true
            }
            _ => {
                name.starts_with("ocl")
                    || kind_of(ty).is_none() && library::signature(ty, name).is_some()
            }
        }
    }

    /// OCL also lets the name of a class stand for the role that is named after it.
    fn property_named(&self, class: ClassId, name: &str) -> Option<&'a Property> {
        self.classes.property_named(class, name).or_else(|| {
            let initial = name.chars().next().filter(|initial| initial.is_uppercase())?;
            let role: String = initial.to_lowercase().chain(name.chars().skip(1)).collect();
            let leads_there = |property: &&Property| {
                property.role.is_some()
                    && property
                        .declared
                        .ty
                        .class()
                        .is_some_and(|it| self.classes.class(it).name == name)
            };
            self.classes.property_named(class, &role).filter(leads_there)
        })
    }

    fn variable(&mut self, name: &Identifier) -> Option<Expr> {
        if let Some((slot, declaration)) = self.declared_local(&name.text) {
            self.sink.refer(name.range, Symbol::Local(declaration));
            return Some(self.local(slot));
        }
        let Some(variable) =
            self.environment.variables.iter().rfind(|variable| variable.name == name.text)
        else {
            return self.environment.this.as_ref().filter(|_| name.text == "self").cloned();
        };
        variable.symbol.into_iter().for_each(|symbol| self.sink.refer(name.range, symbol));
        Some(variable.value.clone())
    }

    fn lone_name(&mut self, feature: &Feature, hint: Option<&Type>) -> Expr {
        let name = &feature.name;
        if feature.arguments.is_none()
            && let Some(variable) = self.variable(name)
        {
            return variable;
        }
        let owner = self
            .implicit_sources()
            .find(|(_, ty)| self.has_feature(ty, feature))
            .map(|(slot, _)| slot);
        if let Some(source) = owner.and_then(|slot| self.implicit_source(slot)) {
            return self.navigate(source, feature);
        }
        let class = self.environment.class.map(|class| self.classes.class(class));
        if let Some(member) = class.and_then(|class| self.static_member(class, feature)) {
            return member;
        }
        if let Some(Type::Enum(class)) = hint
            && feature.arguments.is_none()
            && let Some(literal) = self.enum_literal(self.classes.class(*class), name)
        {
            return literal;
        }
        if name.text == "now" && feature.arguments.as_ref().is_none_or(Vec::is_empty) {
            return Expr { kind: ExprKind::Now, ty: Type::Instant };
        }
        let fallback = self.environment.fallback.filter(|_| feature.arguments.is_none());
        fallback
            .and_then(|fallback| fallback(name, self.sink))
            .unwrap_or_else(|| self.unknown_lone_name(feature, hint))
    }

    fn implicit_source(&self, slot: Option<usize>) -> Option<Expr> {
        slot.map_or_else(|| self.environment.this.clone(), |slot| Some(self.local(slot)))
    }

    /// `source.feature`
    pub(super) fn navigate(&mut self, source: Expr, feature: &Feature) -> Expr {
        let name = &feature.name;
        match (&source.ty, &feature.arguments) {
            (Type::Error, arguments) => self.skim(arguments.iter().flatten()),
            (Type::Collection(..), _) => self.implicit_collect(source, feature),
            (Type::Object(class), None)
                if let Some(property) = self.property_named(*class, &name.text) =>
            {
                self.read(Some(source), property, feature)
            }
            (Type::Tuple(parts), None)
                if let Some((_, ty)) = parts.iter().find(|(part, _)| *part == name.text) =>
            {
                let ty = ty.clone();
                Expr { kind: ExprKind::Field(Box::new(source), name.text.clone()), ty }
            }
            _ => self.operation(source, feature),
        }
    }

    fn read(&mut self, source: Option<Expr>, property: &Property, feature: &Feature) -> Expr {
        self.sink.refer(feature.name.range, Symbol::Property(property.id));
        let source = source.filter(|_| !property.is_static).map(Box::new);
        let kind = ExprKind::Property { source, property: property.id, at_pre: feature.at_pre };
        Expr { kind, ty: property.declared.ty.clone() }
    }

    fn static_feature(&mut self, path: &Path, feature: &Feature) -> Expr {
        if path.name.text == "Boolean" && feature.name.text == "allInstances" {
            return every([false, true].map(Expr::boolean), Type::Boolean);
        }
        let Some(class) = self.class_at(path) else {
            self.skim(feature.arguments.iter().flatten());
            return self.unknown_class(&path.name);
        };
        if feature.name.text != "allInstances" {
            return self
                .static_member(class, feature)
                .unwrap_or_else(|| self.unknown_static(class, &feature.name));
        }
        let ty = type_of(class);
        match class.kind {
            _ if !self.has_arity(feature, 0) => Expr::ERROR,
            ClassKind::Enum => {
                let literal =
                    |index| Expr::literal(Literal::Enum(class.id, index as u32), ty.clone());
                every((0..class.literals.len()).map(literal), ty.clone())
            }
            ClassKind::DataType => {
                let message =
                    format!("`{}` is a data type, so its values cannot be listed", class.name);
                self.mismatch(
                    feature.name.range,
                    message,
                    "Collect them from the objects that hold them.",
                )
            }
            ClassKind::Class | ClassKind::Interface => Expr {
                kind: ExprKind::AllInstances { class: class.id, at_pre: feature.at_pre },
                ty: collection(CollectionKind::Set, ty),
            },
        }
    }

    fn static_member(&mut self, class: &Class, feature: &Feature) -> Option<Expr> {
        let name = &feature.name;
        if feature.arguments.is_none() {
            let property = self
                .classes
                .property_named(class.id, &name.text)
                .filter(|property| property.is_static);
            return property
                .map(|property| self.read(None, property, feature))
                .or_else(|| self.enum_literal(class, name));
        }
        let is_static = self
            .classes
            .operations_named(class.id, &name.text)
            .iter()
            .any(|operation| operation.is_static);
        is_static.then(|| self.query(None, class.id, feature))
    }

    /// `->` takes a single value for the set of it.
    pub(super) fn arrow_source(&mut self, tree: &Expression) -> Expr {
        let source = self.infer(tree, None);
        if matches!(source.ty, Type::Collection(..) | Type::Error) {
            return source;
        }
        let ty = collection(CollectionKind::Set, source.ty.clone());
        Expr::builtin(Builtin::OclAsSet, [source], ty)
    }
}

fn every(values: impl IntoIterator<Item = Expr>, ty: Type) -> Expr {
    let kind =
        ExprKind::Collection(CollectionKind::Set, values.into_iter().map(Part::Item).collect());
    Expr { kind, ty: collection(CollectionKind::Set, ty) }
}
