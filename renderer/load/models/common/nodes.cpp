#include "renderer/load/models/common/nodes.h"

#include <glm/gtc/quaternion.hpp>

namespace frameproof {

void replace_matrix_with_transform(Node& node) {
    if (!node.matrix) return;
    glm::dmat3 axes(*node.matrix);
    const double sign = glm::determinant(axes) < 0 ? -1 : 1;
    for (int axis = 0; axis < 3; ++axis) {
        node.transform.scale[axis] = sign * glm::length(axes[axis]);
        if (node.transform.scale[axis] != 0) axes[axis] /= node.transform.scale[axis];
    }
    node.transform.rotation = glm::normalize(glm::quat_cast(axes));
    node.transform.translation = (*node.matrix)[3];
    node.matrix.reset();
}

} // namespace frameproof
