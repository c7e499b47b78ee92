// An nnpackage is one model to the API, made of others.
#ifndef NNVET_API_PACKAGE_H
#define NNVET_API_PACKAGE_H

#include "api/objects.h"

bool is_package(const char *path);
// `self` is new and empty.
void open_package(nnvet_model *self, const char *folder);
// `self` holds the findings about the manifest. Returns false if memory ran out.
bool add_member_reports(nnvet_report *self, const nnvet_model *model, const nnvet_options *options);

#endif
