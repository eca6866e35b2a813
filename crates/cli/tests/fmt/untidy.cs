datablock ItemData( Kit ) : Base {
mass=1;  name [0]="a" @"b";
};
package Mod{
function Kit :: use( %this,%user ){
switch$(%user . team){ case "a" or "b": echo(-1);
// the other side
default:
%x=%user?1:- -2;
if(%x)return;
}
for(%i=0;%i<3;%i++)
%set.add(new ScriptObject(){ index=%i;});
if(%x&&
%user) %made=new SimGroup(G)
{
new SimSet();
}
;
else { %x++; }
return(%x%3);
}};
