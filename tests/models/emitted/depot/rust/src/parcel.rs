pub struct Size {
    pub width: u32,
    pub height: u32,
}

#[expect(dead_code, reason = "a type that tests cannot name")]
pub struct Label;

pub struct Parcel {
    pub size: Size,
}
