/* What libstdc++'s lists, trees and hash tables keep in its shared library. This follows the file,
 * and defines only what the containers that it included need. */
#pragma once

#ifdef _STL_LIST_H
void std::__detail::_List_node_base::_M_hook(_List_node_base *const before) noexcept
{
    _M_prev = before->_M_prev;
    _M_next = before;
    _M_prev->_M_next = _M_next->_M_prev = this;
}

void std::__detail::_List_node_base::_M_unhook() noexcept
{
    _M_prev->_M_next = _M_next;
    _M_next->_M_prev = _M_prev;
}

void std::__detail::_List_node_base::_M_transfer(_List_node_base *first,
                                                 _List_node_base *const end) noexcept
{
    while (first != end && this != end) {
        _List_node_base *const node = std::exchange(first, first->_M_next);
        node->_M_unhook();
        node->_M_hook(this);
    }
}

void std::__detail::_List_node_base::swap(_List_node_base &a, _List_node_base &b) noexcept
{
    _List_node_base spare;
    spare._M_next = spare._M_prev = &spare;
    spare._M_transfer(a._M_next, &a);
    a._M_transfer(b._M_next, &b);
    b._M_transfer(spare._M_next, &spare);
}
#endif

#ifdef _STL_TREE_H
/* The trees are not balanced. Only the header is red, whose parent is the root and whose children
 * are the first and last nodes. */
namespace std
{

using __node = _Rb_tree_node_base;
using __side = __node *__node::*;

inline __node *__furthest(__node *node, __side side)
{
    while (node->*side)
        node = node->*side;
    return node;
}

inline __node *__neighbour(__node *node, __side onward, __side back)
{
    if (node->_M_color == _S_red)
        return node->*back;
    if (node->*onward)
        return __furthest(node->*onward, back);
    while (node->_M_parent->_M_color != _S_red && node->_M_parent->*onward == node)
        node = node->_M_parent;
    return node->_M_parent;
}

__node *_Rb_tree_increment(__node *node) throw()
{
    return __neighbour(node, &__node::_M_right, &__node::_M_left);
}
__node *_Rb_tree_decrement(__node *node) throw()
{
    return __neighbour(node, &__node::_M_left, &__node::_M_right);
}
const __node *_Rb_tree_increment(const __node *node) throw()
{
    return _Rb_tree_increment(const_cast<__node *>(node));
}
const __node *_Rb_tree_decrement(const __node *node) throw()
{
    return _Rb_tree_decrement(const_cast<__node *>(node));
}

inline void __find_ends(__node &header)
{
    __node *const root = header._M_parent;
    header._M_left = root ? __furthest(root, &__node::_M_left) : &header;
    header._M_right = root ? __furthest(root, &__node::_M_right) : &header;
}

void _Rb_tree_insert_and_rebalance(const bool left, __node *node, __node *parent,
                                   __node &header) throw()
{
    node->_M_color = _S_black;
    node->_M_parent = parent;
    node->_M_left = node->_M_right = nullptr;
    (parent == &header ? header._M_parent : left ? parent->_M_left : parent->_M_right) = node;
    __find_ends(header);
}

/* The left subtree goes under the first node of the right one, which takes the node's place. */
__node *_Rb_tree_rebalance_for_erase(__node *const node, __node &header) throw()
{
    __node *const parent = node->_M_parent;
    __node *const heir = node->_M_right ? node->_M_right : node->_M_left;
    if (node->_M_left && node->_M_right) {
        node->_M_left->_M_parent = __furthest(heir, &__node::_M_left);
        node->_M_left->_M_parent->_M_left = node->_M_left;
    }
    if (heir)
        heir->_M_parent = parent;
    (parent == &header         ? header._M_parent
     : parent->_M_left == node ? parent->_M_left
                               : parent->_M_right) = heir;
    __find_ends(header);
    return node;
}

} // namespace std
#endif

#ifdef _HASHTABLE_POLICY_H
/* A table keeps the buckets that it starts with. */
size_t std::__detail::_Prime_rehash_policy::_M_next_bkt(size_t wanted) const
{
    return wanted ? wanted : 1;
}

std::pair<bool, size_t> std::__detail::_Prime_rehash_policy::_M_need_rehash(size_t, size_t,
                                                                            size_t) const
{
    return { false, 0 };
}

size_t std::_Hash_bytes(const void *bytes, size_t length, size_t seed)
{
    for (size_t i = 0; i < length; i++)
        seed = seed * 31 + static_cast<const unsigned char *>(bytes)[i];
    return seed;
}
#endif
