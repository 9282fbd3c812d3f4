//! The class criteria and `invalid`, on the examples of the papers.

use serde_json::{Value, json};

use crate::harness::Project;

const LOYALTY: &str = include_str!("../examples/royal-and-loyal/loyalty.puml");
const RENTAL: &str = include_str!("../examples/car-rental/rental.puml");
const LIBRARY: &str = include_str!("../examples/library/library.puml");

fn generate(model: &str, criteria: &str) -> Value {
    let arguments = format!("generate model.puml --criteria {criteria} --format json");
    Project::new(&[("model.puml", model)]).oclave(&arguments).succeeds().json()
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().unwrap().iter()
}

/// The single obligations whose id starts so, each as the rest of its id and its status.
fn standings(report: &Value, prefix: &str) -> Vec<String> {
    let shown = |it: &Value| {
        let rest = it["id"].as_str()?.strip_prefix(prefix).filter(|rest| !rest.contains('+'))?;
        Some(format!("{rest} {}", it["status"].as_str()?))
    };
    items(&report["obligations"]).filter_map(shown).collect()
}

fn test_of<'a>(report: &'a Value, id: &str) -> &'a Value {
    let found = items(&report["tests"]).find(|test| items(&test["covers"]).any(|it| it == id));
    found.unwrap_or_else(|| panic!("no test covers {id}: {report:#}"))
}

fn values_of<'a>(test: &'a Value, class: &'a str) -> impl Iterator<Item = &'a Value> {
    items(&test["objects"]).filter(move |it| it["class"] == class).map(|it| &it["values"])
}

#[test]
fn a_customers_age_has_five_partitions() {
    let report = generate(LOYALTY, "ca,invalid");
    assert_eq!(
        standings(&report, "loyalty/ca/customer_age_"),
        [
            "below_18 infeasible",
            "18 covered",
            "between_18_and_60 covered",
            "60 covered",
            "above_60 covered"
        ]
    );
    for (id, ages) in [
        ("invalid/customer_age_below_18", i64::MIN..=17),
        ("ca/customer_age_18", 18..=18),
        ("ca/customer_age_between_18_and_60", 19..=59),
        ("ca/customer_age_60", 60..=60),
        ("ca/customer_age_above_60", 61..=i64::MAX),
    ] {
        let mut customers = values_of(test_of(&report, &format!("loyalty/{id}")), "Customer");
        assert!(customers.any(|it| ages.contains(&it["age"].as_i64().unwrap())), "{id}");
    }
}

#[test]
fn a_cards_dates_are_before_equal_or_after() {
    let prefix = "loyalty/ca/card_valid_from_";
    assert_eq!(
        standings(&generate(LOYALTY, "ca"), prefix),
        ["before_good_thru covered", "equal_to_good_thru infeasible", "after_good_thru infeasible"]
    );
    let inclusive = LOYALTY.replace("validFrom.isBefore(goodThru)", "validFrom <= goodThru");
    assert_eq!(standings(&generate(&inclusive, "ca"), prefix)[1], "equal_to_good_thru covered");
}

#[test]
fn a_many_to_many_association_has_nine_pairs() {
    let report = generate(LOYALTY, "aem");
    let sizes = [("0", 0..=0), ("1_to_2", 1..=2), ("3_or_more", 3..=usize::MAX)];
    assert_eq!(standings(&report, "loyalty/aem/programme_members_").len(), 9);
    for (members, programmes) in sizes.iter().flat_map(|a| sizes.iter().map(move |b| (a, b))) {
        let id =
            format!("loyalty/aem/programme_members_{}_with_programmes_{}", members.0, programmes.0);
        let test = test_of(&report, &id);
        assert!(
            values_of(test, "Programme")
                .any(|it| members.1.contains(&items(&it["members"]).count()))
        );
        assert!(
            values_of(test, "Customer")
                .any(|it| programmes.1.contains(&items(&it["programmes"]).count()))
        );
    }
}

#[test]
fn the_setting_many_stands_for_a_star() {
    let project = Project::new(&[("model.puml", LOYALTY), ("oclave.toml", "many = 5\n")]);
    let report =
        project.oclave("generate model.puml --criteria aem --format json").succeeds().json();
    assert_eq!(
        standings(&report, "loyalty/aem/partner_services_"),
        ["0", "1_to_4", "5_or_more"].map(|size| format!("{size}_with_partner_1 covered"))
    );
}

/// Andrews et al. needed 22. No suite has fewer than five, since a test takes one of the five paths.
#[test]
fn five_tests_cover_the_mended_library() {
    let report = generate(LIBRARY, "aem,ca,cond,fp,eml,amp");
    assert_eq!(items(&report["tests"]).count(), 5);
    for obligation in items(&report["obligations"]) {
        assert!(
            ["covered", "infeasible"].contains(&obligation["status"].as_str().unwrap()),
            "{obligation}"
        );
    }
    let full = test_of(&report, "library/aem/member_loans_5_with_member_1");
    assert!(values_of(full, "Member").any(|it| items(&it["loans"]).count() == 5));
}

#[test]
fn returning_a_vehicle_has_three_paths() {
    let project = Project::new(&[("model.puml", RENTAL)]);
    project.oclave("generate model.puml --criteria amp").succeeds().says("Added 3 tests; 3 of 3");
    let ran = project.oclave("run model.puml --format json").succeeds().json();
    // The trace has no numbers, so each message is looked up in the diagram.
    let number = |step: &Value| {
        let (_, message) = step.as_str()?.split_once(" : ")?;
        let label = RENTAL[..RENTAL.find(&format!(": {message}"))?].rsplit(['\n', '\\']).next()?;
        let label = label.rsplit(" : ").next()?.split(" [").next()?;
        let number = label.rsplit('/').next()?.trim_start_matches('n');
        number.starts_with(|it: char| it.is_ascii_digit()).then_some(number)
    };
    let path =
        |test: &Value| items(&test["trace"]).filter_map(number).collect::<Vec<_>>().join(",");
    assert_eq!(
        items(&ran["tests"]).map(path).collect::<Vec<_>>(),
        ["1,2,3a,4,5,6,7,8a,9", "1,2,3a,4,5,6,7,8b,9", "1,2,3b"]
    );
}

#[test]
fn a_second_current_rental_and_a_broken_precondition_are_refused() {
    let report = generate(RENTAL, "invalid");
    assert!(items(&report["obligations"]).all(|it| it["status"] == "covered"), "{report:#}");
    let twice = test_of(&report, "rental/invalid/vehicle_current_2");
    let vehicles: Vec<_> = values_of(twice, "CurrentRental").map(|it| &it["vehicle"]).collect();
    assert_eq!(vehicles, [&json!({ "ref": "vehicle1" }); 2]);
    assert_eq!(twice["steps"], json!([{ "expect": { "refused": true } }]));
    let id = "return_vehicle/invalid/needs_miles_at_least_0";
    let step = &test_of(&report, id)["steps"][0];
    assert!(step["arguments"]["miles"].as_i64().unwrap() < 0);
    assert_eq!(
        (&step["expect"]["refused"], &step["expect"]["messages"]),
        (&json!(true), &json!([]))
    );
}

#[test]
fn a_plan_says_what_is_refused() {
    let project = Project::new(&[("model.puml", RENTAL)]);
    project.oclave("generate model.puml --criteria ca,invalid --emit gherkin --out .").succeeds();
    let plan = project.read("model.feature");
    for line in [
        "Then this configuration is refused",
        "Then the call is refused, and nothing changes",
        "Then the objects can be built, and hold these values",
    ] {
        assert!(plan.contains(line), "no {line:?} in:\n{plan}");
    }
}
