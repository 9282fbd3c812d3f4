package club;

import java.util.List;

class Club {
  private List<Member> members = List.of();

  public void setMembers(List<Member> members) {
    if (members.size() > 2) {
      throw new IllegalArgumentException("too many");
    }
    this.members = members;
  }
}
