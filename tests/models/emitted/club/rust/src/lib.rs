pub struct Member {
    age: i64,
}

impl Member {
    pub fn new(age: i64) -> Result<Self, &'static str> {
        if age < 18 { Err("too young") } else { Ok(Self { age }) }
    }

    pub fn age(&self) -> i64 {
        self.age
    }
}

#[derive(Default)]
pub struct Club {
    members: Vec<Member>,
}

impl Club {
    pub fn members(&self) -> &[Member] {
        &self.members
    }

    pub fn set_members(&mut self, members: Vec<Member>) {
        assert!(members.len() < 3, "too many");
        self.members = members;
    }
}
