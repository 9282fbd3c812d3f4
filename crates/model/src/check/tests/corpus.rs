use std::path::PathBuf;

use itertools::Itertools;

use crate::{file_diagnostics, testing};

fn attribute<'a>(element: &'a str, name: &str) -> Option<&'a str> {
    element.split_once(&format!(" {name}=\""))?.1.split('"').next()
}

fn type_of(element: &str) -> Option<String> {
    let single = match attribute(element, "eType")?.rsplit('/').next()? {
        "EString" => "String",
        "EInt" | "EIntegerObject" => "Integer",
        "EDouble" | "EDoubleObject" => "Real",
        "EBoolean" | "EBooleanObject" => "Boolean",
        class => class,
    };
    let kind = match (attribute(element, "ordered"), attribute(element, "unique")) {
        _ if attribute(element, "upperBound").is_none_or(|upper| upper == "1") => {
            return Some(single.into());
        }
        (Some("false"), Some("false")) => "Bag",
        (Some("false"), _) => "Set",
        (_, Some("false")) => "Sequence",
        _ => "OrderedSet",
    };
    Some(format!("{kind}({single})"))
}

/// The class diagram of an Ecore file. References are attributes, and an operation with a result is a query.
fn class_diagram(ecore: &str) -> String {
    let elements: Vec<&str> = ecore.split('<').collect();
    let (mut text, mut owner) = (String::from("@startuml\n"), "");
    for (index, element) in elements.iter().enumerate() {
        let (name, ty) = (attribute(element, "name").unwrap_or_default(), type_of(element));
        text += &match element.split(' ').next().unwrap_or_default() {
            "eClassifiers" => {
                owner = name;
                let parent =
                    attribute(element, "eSuperTypes").map(|it| it.replace("#//", " extends "));
                let keyword = if element.contains("EEnum") { "enum" } else { "class" };
                format!("{keyword} {name}{}\n", parent.unwrap_or_default())
            }
            "eLiterals" => format!("{owner} : {name}\n"),
            "eStructuralFeatures" => format!("{owner} : {{field}} {name} : {}\n", ty.unwrap()),
            "eOperations" => {
                let parameters =
                    elements[index + 1..].iter().take_while(|it| it.starts_with("eParameters"));
                let mut parameters = parameters.map(|it| {
                    format!("{} : {}", attribute(it, "name").unwrap(), type_of(it).unwrap())
                });
                let result = ty.map(|ty| format!(" : {ty} {{query}}")).unwrap_or_default();
                format!("{owner} : {name}({}){result}\n", parameters.join(", "))
            }
            _ => continue,
        };
    }
    text + "@enduml\n"
}

#[test]
#[ignore = "needs the corpus"]
fn royal_and_loyal_checks() {
    let root =
        PathBuf::from(std::env::var_os("OCLAVE_CORPUS").expect("OCLAVE_CORPUS names the corpus"));
    let read = |extension| {
        std::fs::read_to_string(
            root.join("royal-and-loyal/RoyalAndLoyal").with_extension(extension),
        )
        .unwrap()
    };
    let constraints = read("ocl").replace("RoyalAndLoyal.ecore", "classes.puml");
    let (db, file) = testing::project(&[
        ("rules.ocl", &constraints),
        ("classes.puml", &class_diagram(&read("ecore"))),
    ]);
    let found = file_diagnostics(&db, file).into_iter().map(|it| {
        format!("{}: {}", constraints[..it.range.start().into()].lines().count(), it.message)
    });
    // A real fault: a comparison after `result =` lacks its brackets.
    assert_eq!(found.collect_vec(), ["98: `Boolean` and `Integer` are never equal"]);
}
