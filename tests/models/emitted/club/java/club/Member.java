package club;

class Member {
  private final int age;

  Member(int age) {
    if (age < 18) {
      throw new IllegalArgumentException("too young");
    }
    this.age = age;
  }
}
