//! Calls of a class's operations and of OCL's own.

use oclave_syntax::ocl::{Expression, Feature, Identifier, Source};

use super::library::{self, Signature, Takes};
use super::types::{collection, kind_of, overlap};
use super::{Checker, common_type, iterations};
use crate::ir::{
    Builtin, ClassId, Classes, CollectionKind, Expr, ExprKind, Operation, Type, TypeOperation,
};
use crate::{Sought, Symbol, TextRange};

/// The nearest operation of that name and arity, in the class or above it.
pub fn find_operation<'a>(
    classes: &'a dyn Classes,
    class: ClassId,
    name: &str,
    arity: usize,
) -> Option<&'a Operation> {
    classes
        .operations_named(class, name)
        .into_iter()
        .find(|operation| operation.parameters.len() == arity)
}

pub(super) fn arguments_of(feature: &Feature) -> &[Expression] {
    feature.arguments.as_deref().unwrap_or_default()
}

impl<'a> Checker<'a> {
    /// `source.name(arguments)` on one value. Without arguments the brackets may be left out.
    pub(super) fn operation(&mut self, source: Expr, feature: &Feature) -> Expr {
        match source.ty {
            Type::Object(class)
                if !self.classes.operations_named(class, &feature.name.text).is_empty() =>
            {
                self.query(Some(source), class, feature)
            }
            _ => self.standard_operation(source, feature),
        }
    }

    /// `source->name(arguments)`
    pub(super) fn collection_feature(&mut self, source: Expr, feature: &Feature) -> Expr {
        match arguments_of(feature) {
            arguments if source.ty == Type::Error => self.skim(arguments),
            _ if !iterations::is_iterator(&feature.name.text) => {
                self.standard_operation(source, feature)
            }
            [body] => self.iteration(source, &feature.name, &[], body),
            _ => {
                let help = format!("Write `->{}(x | expression)`.", feature.name.text);
                self.mismatch(feature.name.range, "an iterator takes one expression", &help)
            }
        }
    }

    pub(super) fn query(
        &mut self,
        source: Option<Expr>,
        class: ClassId,
        feature: &Feature,
    ) -> Expr {
        let Some((operation, arguments)) = self.call(class, &feature.name, arguments_of(feature))
        else {
            return Expr::ERROR;
        };
        let Identifier { text: name, range } = &feature.name;
        let Some(result) = &operation.result else {
            return self.mismatch(
                *range,
                format!("`{name}` has no result"),
                "Declare its result type.",
            );
        };
        if !operation.is_query {
            let message = format!("`{name}` may change objects, so an expression cannot call it");
            return self.mismatch(*range, message, "Mark it `{query}`, or give it a `body:`.");
        }
        if source.is_none() && !operation.is_static {
            return self.mismatch(
                *range,
                format!("this `{name}` is not static"),
                "Call it on an object.",
            );
        }
        let source = source.filter(|_| !operation.is_static).map(Box::new);
        let kind =
            ExprKind::Query { source, operation: operation.id, arguments, at_pre: feature.at_pre };
        Expr { kind, ty: result.ty.clone() }
    }

    pub(super) fn call(
        &mut self,
        class: ClassId,
        name: &Identifier,
        trees: &[Expression],
    ) -> Option<(&'a Operation, Vec<Expr>)> {
        let fitting = find_operation(self.classes, class, &name.text, trees.len());
        let Some(operation) =
            fitting.or_else(|| self.classes.operations_named(class, &name.text).first().copied())
        else {
            let arguments = Some(trees.to_vec());
            let feature =
                Feature { source: Source::Implicit, name: name.clone(), at_pre: false, arguments };
            self.unknown_feature(&Type::Object(class), &feature, Sought::Operation(class));
            return None;
        };
        self.sink.refer(name.range, Symbol::Operation(operation.id));
        if fitting.is_none() {
            self.wrong_arity(name, operation.parameters.len(), trees);
            return None;
        }
        let pairs = trees.iter().zip(&operation.parameters);
        Some((
            operation,
            pairs.map(|(tree, parameter)| self.expect(tree, &parameter.declared.ty)).collect(),
        ))
    }

    pub(super) fn has_arity(&mut self, feature: &Feature, arity: usize) -> bool {
        let fits = arguments_of(feature).len() == arity;
        if !fits {
            self.wrong_arity(&feature.name, arity, arguments_of(feature));
        }
        fits
    }

    fn wrong_arity(&mut self, name: &Identifier, arity: usize, trees: &[Expression]) {
        self.skim(trees);
        let plural = if arity == 1 { "" } else { "s" };
        let message =
            format!("`{}` takes {arity} argument{plural}, not {}", name.text, trees.len());
        self.mismatch(name.range, message, "Give one argument for each parameter.");
    }

    fn standard_operation(&mut self, source: Expr, feature: &Feature) -> Expr {
        let is_collection = kind_of(&source.ty).is_some();
        let operation = match feature.name.text.as_str() {
            "oclIsKindOf" => TypeOperation::IsKindOf,
            "oclIsTypeOf" => TypeOperation::IsTypeOf,
            "oclAsType" => TypeOperation::AsType,
            "selectByKind" if is_collection => TypeOperation::SelectByKind,
            "selectByType" if is_collection => TypeOperation::SelectByType,
            name => {
                return match library::signature(&source.ty, name) {
                    Some(signature) => self.builtin(source, signature, feature),
                    None => self.unknown_member(&source.ty, feature),
                };
            }
        };
        if !self.has_arity(feature, 1) {
            return Expr::ERROR;
        }
        let target = self.type_argument(&arguments_of(feature)[0]);
        let ty = match (operation, kind_of(&source.ty)) {
            _ if target == Type::Error => return Expr::ERROR,
            (TypeOperation::AsType, _) => target.clone(),
            (TypeOperation::SelectByKind | TypeOperation::SelectByType, Some(kind)) => {
                collection(kind, target.clone())
            }
            _ => Type::Boolean,
        };
        Expr { kind: ExprKind::TypeOperation(operation, Box::new(source), target), ty }
    }

    fn builtin(&mut self, source: Expr, signature: Signature, feature: &Feature) -> Expr {
        if !self.has_arity(feature, signature.parameters.len()) {
            return Expr::ERROR;
        }
        if signature.builtin == Builtin::IsNew && !self.environment.allows_pre {
            return self.outside_postcondition("oclIsNew", feature.name.range);
        }
        let mut arguments = Vec::with_capacity(1 + signature.parameters.len());
        arguments.push(source);
        for (tree, takes) in arguments_of(feature).iter().zip(signature.parameters) {
            arguments.push(self.argument(tree, *takes, &arguments[0].ty));
        }
        let common = |left: &Type, right: &Type| common_type(left, right, self.classes);
        let mut ty =
            signature.result.resolve(&arguments[0].ty, &arguments[arguments.len() - 1].ty, common);
        if signature.builtin == Builtin::Product {
            ty = self.within_size_limit(ty, feature.name.range);
        }
        Expr::builtin(signature.builtin, arguments, ty)
    }

    fn argument(&mut self, tree: &Expression, takes: Takes, source: &Type) -> Expr {
        let like = match takes {
            Takes::Integer => return self.expect(tree, &Type::Integer),
            Takes::String => return self.expect(tree, &Type::String),
            Takes::AnyCollection => {
                return self.expect(tree, &collection(CollectionKind::Collection, Type::Any));
            }
            Takes::Peer | Takes::Elements => source,
            Takes::Element => source.element(),
        };
        let checked = self.infer(tree, Some(like));
        if overlap(&checked.ty, like, self.classes) {
            checked
        } else {
            self.unlike(&checked.ty, like, takes, tree.range)
        }
    }

    fn unlike(&mut self, found: &Type, like: &Type, takes: Takes, range: TextRange) -> Expr {
        let help = match (takes, kind_of(found)) {
            (Takes::Element, Some(_)) => {
                "For several elements use `includesAll`, `excludesAll` or `union`."
            }
            (Takes::Elements, None) => "For one element use `includes`, `excludes` or `including`.",
            _ => "Give a value of that type.",
        };
        self.mismatch(
            range,
            format!("expected {}, found {}", self.show(like), self.show(found)),
            help,
        )
    }
}
