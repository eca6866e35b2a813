// The order of events, and of the members of sets.
function say(%text) { echo(getSimTime(), " ", %text); }
function Timer::ring(%this, %text) { say(%this.getName() SPC %text); }
schedule(100, 0, say, first); schedule(100, 0, say, second); schedule(20.9, 0, say, early);
$gone = schedule(50, 0, say, cancelled); cancel($gone);
new ScriptObject(Kept) { class = Timer; }; new ScriptObject(Doomed) { class = Timer; };
Kept.schedule(60, ring, kept); $void = Doomed.schedule(60, ring, doomed); Doomed.delete();
echo(isEventPending($gone), isEventPending($void), isEventPending(1), schedule(1, Nobody, say));
function members(%set) { for (%i = 0; %i < %set.getCount(); %i++) %all = %all @ %set.getObject(%i).getName(); return %all; }
new SimGroup(Home) { new SimObject(A); new SimObject(B); new SimObject(C); new SimObject(D); };
new SimSet(Picked); Picked.add(D, C, B, A); Picked.remove(D); echo(members(Picked));
Picked.bringToFront(B); Picked.pushToBack(A); echo(members(Picked));
new SimGroup(Away); Away.add(A); B.delete(); echo(members(Home), " ", members(Away), " ", members(Picked));
Home.delete(); echo(members(Picked), Picked.isMember(A), A.getGroup() == Away.getId(), Away.getGroup());
$instantGroup = Away; new SimObject(A); echo(Away.getCount(), " ", nameToID("/Away/A") - Away.getId());
Away.listObjects();
