//! Rust has no reflection, so its default driver is bound while it is written, to the crate's source.

mod source;

use itertools::Itertools;
use serde::Serialize;
use syn::Type;

use super::driver::{Driver, Handle, Method, Role};
use super::text::{normal, quoted};
use super::{Refusal, Request, Target};
use source::{Enum, Field, Function, Source, Struct, head, is_named};

/// The types of the crate that the driver converts.
#[derive(Serialize)]
pub(super) struct Bound {
    structs: Vec<String>,
    enums: Vec<Enum>,
    /// Statements that read every link that the code keeps.
    links: Vec<String>,
}

/// Lines of code, or the reason why there are none.
type Body = Result<Vec<String>, String>;

/// Gives each method its body.
pub(super) fn bind(
    driver: &mut Driver,
    module: &str,
    request: &Request<'_>,
) -> Result<Bound, Refusal> {
    let source = Source::read(module.split("::").next().unwrap_or(module), request.existing)?;
    let binder = Binder { source: &source, classes: &driver.classes };
    for method in &mut driver.methods {
        method.body = binder.body(method).unwrap_or_else(|reason| {
            vec![format!("oclave::unbound({})", quoted(&reason, Target::Rust))]
        });
    }
    let roles =
        driver.classes.iter().flat_map(|class| class.roles.iter().map(move |it| (class, it)));
    let links = roles.filter_map(|(class, role)| {
        let owner = binder.owner(&class.name).ok()?;
        Some(format!(
            "oclave::explore::<{}>(|object| {});",
            owner.path,
            binder.reading(owner, "object", &role.name)?
        ))
    });
    Ok(Bound {
        links: links.collect(),
        structs: source.structs.values().map(|it| it.path.clone()).collect(),
        enums: source.enums.values().cloned().collect(),
    })
}

struct Binder<'a> {
    source: &'a Source,
    classes: &'a [Handle],
}

impl Binder<'_> {
    fn owner(&self, class: &str) -> Result<&Struct, String> {
        let found = self.source.structs.get(&normal(class));
        found.ok_or_else(|| {
            format!("the crate had no public struct {class} when this was generated")
        })
    }

    fn body(&self, method: &Method) -> Body {
        let owner = self.owner(&method.class)?;
        let subject = method.subject.as_ref().map(|name| format!("{name}.0"));
        let values =
            method.parameters.iter().map(|it| format!("let {0} = oclave::value({0});", it.name));
        let rest = match (method.kind, &subject) {
            ("create", _) => self.creation(owner, method)?,
            ("call", _) => self.call(owner, method, subject.as_deref())?,
            ("get", Some(subject)) => self.get(owner, method, subject)?,
            ("set", Some(subject)) => Vec::from_iter(self.set(
                method,
                subject,
                (&method.member, &method.parameters[0].name),
            )?),
            ("states", Some(subject)) => {
                let read = self.reading(owner, subject, "state").ok_or_else(|| hidden("state"))?;
                vec![returned(method, &read)]
            }
            _ => return Err("Rust has no default for this".into()),
        };
        Ok(values.chain(rest).collect())
    }

    /// Code for the `Place` of a member: a public field, or what a getter lends.
    fn place(&self, owner: &Struct, subject: &str, member: &str) -> Option<String> {
        let path = &owner.path;
        if let Some(field) = self.field(owner, member) {
            return Some(format!("oclave::field!({subject}, {path}, {})", field.name));
        }
        let getter = getter(owner, member)?;
        let Type::Reference(lent) = getter.result.as_ref()? else { return None };
        let is_readable = match &*lent.elem {
            Type::Slice(slice) => self.source.converts(&slice.elem),
            other => is_named(other, "str") || self.source.converts(other),
        };
        is_readable.then(|| format!("{subject}.place::<{path}>().lent(|it| it.{}())", getter.name))
    }

    fn field<'s>(&self, owner: &'s Struct, member: &str) -> Option<&'s Field> {
        named(&owner.fields, member).filter(|it| it.is_public && self.source.converts(&it.ty))
    }

    /// Code for the `Value` of a member.
    fn reading(&self, owner: &Struct, subject: &str, member: &str) -> Option<String> {
        self.place(owner, subject, member).map(|place| format!("{place}.get()")).or_else(|| {
            let getter = getter(owner, member)?;
            let call = self.invocation(owner, getter, Some(subject), &[]).ok()?;
            self.source.converts(getter.result.as_ref()?).then(|| format!("oclave::value({call})"))
        })
    }

    fn role(&self, class: &str, member: &str) -> Option<&Role> {
        self.classes.iter().find(|it| it.name == class)?.roles.iter().find(|it| it.name == member)
    }

    /// For a link that the code keeps at its other end: that end's struct, and code that reads it.
    fn other_end(&self, class: &str, member: &str) -> Option<(&Struct, String)> {
        let role = self.role(class, member).filter(|role| !role.opposite.is_empty())?;
        let other = self.owner(&role.class).ok()?;
        Some((other, self.reading(other, "object", &role.opposite)?))
    }

    fn get(&self, owner: &Struct, method: &Method, subject: &str) -> Body {
        if let Some(read) = self.reading(owner, subject, &method.member) {
            return Ok(vec![returned(method, &read)]);
        }
        let (other, read) =
            self.other_end(&method.class, &method.member).ok_or_else(|| hidden(&method.member))?;
        Ok(vec![
            "explore();".into(),
            format!("oclave::linked_to::<{}, _>({subject}, |object| {read})", other.path),
        ])
    }

    /// Nothing if the other end holds the link.
    fn set(
        &self,
        method: &Method,
        subject: &str,
        (member, value): (&str, &str),
    ) -> Result<Option<String>, String> {
        let owner = self.owner(&method.class)?;
        let place = self.place(owner, subject, member);
        if let (Some(_), Some(place)) = (self.field(owner, member), &place) {
            return Ok(Some(format!("{place}.set(&{value});")));
        }
        if let Some(setter) = owner.function(&[&format!("set{member}")], 1) {
            let call = self.invocation(owner, setter, Some(subject), &[Some(value)])?;
            let follow = place.map(|place| format!(" {place}.follow(&{value});"));
            return Ok(Some(format!("{}{}", discarded(setter, &call), follow.unwrap_or_default())));
        }
        match self.reading(owner, subject, member) {
            Some(read) => Ok(Some(format!("oclave::require_same(&{read}, &{value});"))),
            None if named(&owner.fields, member).is_some() => Err(hidden(member)),
            None => {
                self.other_end(&method.class, member).map(|_| None).ok_or_else(|| hidden(member))
            }
        }
    }

    fn creation(&self, owner: &Struct, method: &Method) -> Body {
        let given = |slot: &Field| {
            let found =
                method.parameters.iter().find(|it| normal(&it.member) == normal(&slot.name));
            found.map(|it| &*it.name)
        };
        let is_own = |ty: &Type| is_named(ty, "Self") || self.source.struct_of(ty).is_some();
        let constructor =
            owner.functions.iter().find(|it| it.name == "new" && it.mutates.is_none());
        let (made, slots): (_, &[Field]) = match constructor {
            Some(new) => {
                let arguments: Vec<_> = new.parameters.iter().map(given).collect();
                let call = self.invocation(owner, new, None, &arguments)?;
                let result =
                    new.result.as_ref().filter(|it| is_own(it) || self.source.converts(it));
                result.ok_or("`new` returns a type that the default cannot hold")?;
                (call, &new.parameters)
            }
            None if owner.has_default => (format!("{}::default()", owner.path), &[]),
            None if owner.fields.iter().all(|field| field.is_public) => {
                let fields = owner.fields.iter().map(|field| {
                    Ok(format!("{}: {}", field.name, self.argument(&field.ty, given(field))?))
                });
                let fields = fields.collect::<Result<Vec<_>, String>>()?.join(", ");
                (format!("{} {{ {fields} }}", owner.path), &owner.fields)
            }
            None => {
                return Err(format!(
                    "{} has private fields, and neither `new` nor `Default`",
                    method.class
                ));
            }
        };
        let mut lines = vec![format!("let object = oclave::value({made}).object();")];
        for it in &method.parameters {
            lines.extend(match named(slots, &it.member) {
                Some(_) => self
                    .place(owner, "object", &it.member)
                    .map(|place| format!("{place}.follow(&{});", it.name)),
                None => self.set(method, "object", (&it.member, &it.name))?,
            });
        }
        lines.push(format!("{}(object)", method.handle));
        Ok(lines)
    }

    fn call(&self, owner: &Struct, method: &Method, subject: Option<&str>) -> Body {
        let mut arguments: Vec<_> = method.parameters.iter().map(|it| Some(&*it.name)).collect();
        let this = subject.map(|subject| format!("oclave::Value::Object({subject})"));
        let function = owner.function(&[&method.member], arguments.len()).or_else(|| {
            // One that needs its own `Rc` takes it as a first parameter.
            arguments.insert(0, Some(this.as_deref()?));
            owner.function(&[&method.member], arguments.len()).filter(|it| it.mutates.is_none())
        });
        let function =
            function.ok_or_else(|| format!("no public method fits `{}`", method.member))?;
        let call = self.invocation(owner, function, subject, &arguments)?;
        match (&method.result, &function.result) {
            (None, Some(Type::Reference(_))) | (Some(_), None) => {}
            (None, _) => return Ok(vec![discarded(function, &call)]),
            (Some(_), Some(result)) if self.source.converts(result) => {
                return Ok(vec![returned(method, &format!("oclave::value({call})"))]);
            }
            _ => {}
        }
        Err(format!("the default cannot read the result of `{}`", function.name))
    }

    /// Each argument names a `Value`, or is left to its type's default.
    fn invocation(
        &self,
        owner: &Struct,
        function: &Function,
        subject: Option<&str>,
        arguments: &[Option<&str>],
    ) -> Result<String, String> {
        let (mut loans, mut passed) = (Vec::new(), Vec::new());
        if let Some(mutates) = function.mutates {
            let subject = subject.ok_or_else(|| format!("`{}` needs an object", function.name))?;
            loans.push((subject.to_owned(), &owner.path, mutates, "it".to_owned()));
            passed.push("it".to_owned());
        }
        for (position, (parameter, value)) in function.parameters.iter().zip(arguments).enumerate()
        {
            if let (Type::Reference(loan), Some(value)) = (&parameter.ty, value)
                && let Some(lent) = self
                    .source
                    .struct_of(&loan.elem)
                    .or(is_named(&loan.elem, "Self").then_some(owner))
            {
                let name = format!("lent{position}_");
                loans.push((
                    format!("{value}.object()"),
                    &lent.path,
                    loan.mutability.is_some(),
                    name.clone(),
                ));
                passed.push(name);
            } else {
                passed.push(self.argument(&parameter.ty, *value)?);
            }
        }
        let call = format!("{}::{}({})", owner.path, function.name, passed.iter().format(", "));
        Ok(loans.into_iter().rev().fold(call, |call, (object, path, mutates, name)| {
            format!(
                "{object}.place::<{path}>().{}(|{name}| {call})",
                if mutates { "touch" } else { "look" }
            )
        }))
    }

    fn argument(&self, ty: &Type, value: Option<&str>) -> Result<String, String> {
        let converts = |ty| self.source.converts(ty);
        let value = value.unwrap_or("oclave::Value::Blank");
        match ty {
            Type::Reference(loan) if loan.mutability.is_none() => match &*loan.elem {
                Type::Slice(it) if converts(&it.elem) => {
                    Some(format!("&oclave::make::<Vec<_>>(&{value})"))
                }
                text if is_named(text, "str") => Some(format!("oclave::make::<&str>(&{value})")),
                other => converts(other).then(|| format!("&oclave::make(&{value})")),
            },
            _ if converts(ty) => Some(format!("oclave::make(&{value})")),
            _ => head(ty)
                .filter(|it| it.0.ends_with("Map") && value.ends_with("Blank"))
                .map(|_| "Default::default()".into()),
        }
        .ok_or_else(|| "the code wants a type that the default cannot make".into())
    }
}

fn named<'s>(fields: &'s [Field], member: &str) -> Option<&'s Field> {
    fields.iter().find(|field| normal(&field.name) == normal(member))
}

fn getter<'s>(owner: &'s Struct, member: &str) -> Option<&'s Function> {
    let found = owner.function(&[member, &format!("get{member}"), &format!("is{member}")], 0);
    found.filter(|it| it.mutates == Some(false))
}

fn discarded(function: &Function, call: &str) -> String {
    match function.result.as_ref().is_some_and(|result| is_named(result, "Result")) {
        true => format!("oclave::note({call});"),
        false => format!("let _ = {call};"),
    }
}

fn hidden(member: &str) -> String {
    format!("`{member}` is private or missing, or has a type that the default cannot convert")
}

/// Code for the method's result. A variant goes by the name of the model's literal.
fn returned(method: &Method, value: &str) -> String {
    match &method.literals[..] {
        [] => format!("oclave::make(&{value})"),
        literals => {
            let literals = literals.iter().map(|it| quoted(it, Target::Rust)).format(", ");
            format!("oclave::make(&{value}.spelled(&[{literals}]))")
        }
    }
}
