class_name EarshotRoute
extends RefCounted
## A route through the air from one point to another. It is usually the shortest, or close to it.

enum Status {
	OFF,  ## No route was asked for, or the sound is out of range.
	DIRECT,  ## The points see each other.
	FOUND,  ## There is a route with bends.
	UNREACHABLE,  ## There is none. Only what passes the walls is heard.
	TOO_LONG,  ## It is longer than the project setting earshot/propagation/max_distance.
	NOT_READY,  ## The level is still being mapped.
	PENDING,  ## The search has not finished.
	OUTSIDE_VOLUME,  ## An end is outside the part of the level that can be mapped.
	IN_SOLID,  ## An end is deep inside a solid.
}

## Whether a route was found.
var status: Status = Status.OFF
## Its start, its bends and its end, in global space. It is empty with no route.
var points: PackedVector3Array = []
## Its metres, or 0 with no route.
var length: float = 0.0
