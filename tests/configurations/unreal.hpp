#pragma once

// Macros of one argument that Unreal Engine defines before any header of an application.

#define check(condition) static_cast<void>(condition)
#define verify(condition) static_cast<void>(condition)
#define ensure(condition) static_cast<bool>(condition)
