export class Member {
  constructor(readonly age: number) {
    if (age < 18) throw new RangeError("too young");
  }
}

export class Club {
  members: Member[] = [];

  setMembers(members: Member[]): void {
    if (members.length > 2) throw new RangeError("too many");
    this.members = members;
  }
}
